"""Exercises for readers of Deep Learning from Scratch."""

from typing import TYPE_CHECKING, Any

from fishbook import paths

if TYPE_CHECKING:
    from fishbook.mnist import load_mnist

__all__ = ["load_mnist"]

if paths.ROOT != paths.PACKAGE:
    __path__.append(str(paths.ROOT))  # so that a checkout has `fishbook.solutions`, as a wheel does


def __getattr__(name: str) -> Any:
    # Every pytest run on the machine imports this package for its plugin, so NumPy waits until it is needed.
    if name == "load_mnist":
        from fishbook.mnist import load_mnist

        return load_mnist
    raise AttributeError(f"module 'fishbook' has no attribute {name!r}")
