"""Exercises for readers of Deep Learning from Scratch."""

from typing import Any

from fishbook.basics import paths

if paths.ROOT != paths.PACKAGE:
    __path__.append(str(paths.ROOT))  # so that a checkout has `fishbook.solutions`, as a wheel does

__all__ = ["load_mnist"]


def __getattr__(name: str) -> Any:
    """The book's loader, for learners' scripts. Every pytest run imports this package, so NumPy waits until then."""
    if name == "load_mnist":
        from importlib import import_module

        return import_module("fishbook.book.mnist").load_mnist
    raise AttributeError(f"module 'fishbook' has no attribute {name!r}")
