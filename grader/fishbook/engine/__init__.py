"""One way through: load the code, probe it, judge what it did. The engine names no exercise."""
