"""Find definitions in files and notebooks, and run only the statements that they need."""
