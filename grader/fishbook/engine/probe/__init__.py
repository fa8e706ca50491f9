"""Call the code under test, and bring back plain data."""
