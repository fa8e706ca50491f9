"""Chapter 2: what beginners get wrong."""
