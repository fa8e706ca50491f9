"""Chapter 5: what beginners get wrong."""

from . import activations, affine, gradient_checking, nodes, softmax_with_loss, two_layer_net

__all__ = ["activations", "affine", "gradient_checking", "nodes", "softmax_with_loss", "two_layer_net"]
