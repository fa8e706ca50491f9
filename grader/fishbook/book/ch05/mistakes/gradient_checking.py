"""What goes wrong in gradient_check."""

from typing import Any

import numpy as np

from fishbook.authoring import Array
from fishbook.solutions import ch05_backprop as solutions

from ..checks import gradient_check

gradient_check.edit(
    "no-abs", "Positive and negative differences cancel. Take their absolute value first.", "np.abs", ""
)


@gradient_check.mistake("The absolute value is taken after the mean, so differences cancel. Take it first.")
def abs_outside(network: Any, x: Array, t: Array) -> dict[str, float]:
    backprop, numerical = network.gradient(x, t), network.numerical_gradient(x, t)
    return {key: np.abs(np.mean(backprop[key] - numerical[key])) for key in backprop}


gradient_check.edit("sum", "This is the sum of the differences, not their mean.", "np.mean", "np.sum")
gradient_check.edit("max", "This is the largest difference, not the mean.", "np.mean", "np.max")
gradient_check.edit("squares", "The differences are squared. Take their absolute value.", "np.abs", "np.square")


@gradient_check.mistake("Subtract first, and then take the absolute value.")
def sizes_first(network: Any, x: Array, t: Array) -> dict[str, float]:
    backprop, numerical = network.gradient(x, t), network.numerical_gradient(x, t)
    return {key: np.mean(np.abs(backprop[key]) - np.abs(numerical[key])) for key in backprop}


gradient_check.edit(
    "compares-with-itself",
    "Every difference is 0, even for a broken network. Is the same method called twice?",
    "network.numerical_gradient",
    "network.gradient",
)


@gradient_check.mistake("Only W1, b1, W2 and b2 are compared. Use whatever keys the gradients have.")
def fixed_keys(network: Any, x: Array, t: Array) -> dict[str, float]:
    differences = solutions.gradient_check(network, x, t)
    return {key: differences[key] for key in ("W1", "b1", "W2", "b2")}


@gradient_check.mistake("Each key has a whole array. It should have one number.")
def not_averaged(network: Any, x: Array, t: Array) -> dict[str, Array]:
    backprop, numerical = network.gradient(x, t), network.numerical_gradient(x, t)
    return {key: np.abs(backprop[key] - numerical[key]) for key in backprop}
