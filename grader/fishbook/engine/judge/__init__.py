"""Compare observations with those of the reference, and name the cause. Nothing here runs the code under test."""
