"""Check all of one person's files: which answer counts, what it needs, and what can be remembered."""
