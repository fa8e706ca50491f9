"""A learner's folder of chapter files, and whatever other files a user points at."""
