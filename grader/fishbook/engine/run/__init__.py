"""Run the code under test on a probe's inputs, and keep only plain data."""
