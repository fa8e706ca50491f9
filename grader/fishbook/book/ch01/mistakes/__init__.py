"""Chapter 1: what beginners get wrong."""

from . import arithmetic, drawing, indexing

__all__ = ["arithmetic", "drawing", "indexing"]
