"""The reference answers. The stubs in `exercises/` and the course notebooks are cut from these files."""
