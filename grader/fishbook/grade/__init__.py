"""Grading a whole class: from what the students sent to grades, feedback and a picture of the class."""
