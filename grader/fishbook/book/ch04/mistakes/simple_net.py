"""What goes wrong in simpleNet."""

from typing import Any

from fishbook.authoring import Array
from fishbook.solutions import ch04_learning as solutions
from fishbook.solutions.ch03_network import softmax
from fishbook.solutions.ch04_learning import cross_entropy_error

from ..checks import simpleNet

SWAPPED = "cross_entropy_error gets t first. It takes the probabilities first."

simpleNet.edit(
    "shape",
    "W has its two sizes the wrong way round. It has one row for each input.",
    "2, 3",
    "3, 2",
    method="__init__",
)
simpleNet.edit(
    "elementwise", "x and W are multiplied element by element. Take the matrix product.", "@", "*", method="predict"
)


@simpleNet.mistake("The factors of the product are in the wrong order.", method="predict")
def order(self: Any, x: Array) -> Array:
    return self.W @ x


@simpleNet.mistake("predict gives probabilities, but should give the plain scores.")
class SoftmaxInPredict(solutions.simpleNet):
    def predict(self, x: Array) -> Array:
        return softmax(x @ self.W)

    def loss(self, x: Array, t: Array) -> float:
        return cross_entropy_error(self.predict(x), t)


@simpleNet.mistake("predict applies a softmax, and loss applies another.", method="predict")
def softmax_twice(self: Any, x: Array) -> Array:
    return softmax(x @ self.W)


simpleNet.edit(
    "no-softmax", "The loss is taken of the scores. Turn them into probabilities first.", "softmax", "", method="loss"
)
simpleNet.edit(
    "sigmoid-for-softmax",
    "The loss is taken of the scores' sigmoid, not their softmax.",
    "softmax",
    "sigmoid",
    method="loss",
)
simpleNet.edit(
    "squared-error",
    "This is the squared error, not the cross-entropy error.",
    "cross_entropy_error",
    "mean_squared_error",
    method="loss",
)


@simpleNet.mistake(SWAPPED, method="loss")
def y_and_t_swapped(self: Any, x: Array, t: Array) -> float:
    return cross_entropy_error(t, softmax(self.predict(x)))
