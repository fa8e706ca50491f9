"""Compare observations with those of the reference. Nothing here runs the code under test."""
