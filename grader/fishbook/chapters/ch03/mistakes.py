"""Chapter 3: what beginners get wrong."""
