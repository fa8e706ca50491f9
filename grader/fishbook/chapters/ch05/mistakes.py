"""Chapter 5: what beginners get wrong."""
