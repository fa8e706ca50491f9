"""Chapter 4: the solutions, made to take inputs that their docstrings do not ask for."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from fishbook.authoring import Array


def with_labels_of_any_shape(reference: Callable[..., float]) -> Callable[..., float]:
    @wraps(reference)
    def cross_entropy_error(y: Any, t: Any) -> float:
        is_one_hot = np.size(t) == np.size(y)
        return reference(y, np.asarray(t) if is_one_hot else np.ravel(t))

    return cross_entropy_error


def with_integers(reference: Callable[..., Array]) -> Callable[..., Array]:
    @wraps(reference)
    def numerical_gradient(f: Callable[[Array], float], x: Array) -> Array:
        return reference(f, x if x.dtype.kind == "f" else x.astype(float))  # an integer cannot move by h

    return numerical_gradient


def with_lists(reference: Callable[..., Array]) -> Callable[..., Array]:
    @wraps(reference)
    def sigmoid_grad(x: Any) -> Array:
        return reference(np.asarray(x, dtype=float))

    return sigmoid_grad
