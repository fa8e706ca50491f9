"""The kit in a browser: a static site, and the Python that runs in it."""
