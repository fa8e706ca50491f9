"""Chapter 4: what beginners get wrong."""
