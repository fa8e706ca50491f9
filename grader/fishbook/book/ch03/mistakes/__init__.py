"""Chapter 3: what beginners get wrong."""

from . import accuracy, activations, layers, probabilities

__all__ = ["accuracy", "activations", "layers", "probabilities"]
