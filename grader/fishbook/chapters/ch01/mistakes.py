"""Chapter 1: what beginners get wrong."""
