"""What goes wrong in Dropout. The checks' rules name most of these for any random numbers, in the same words."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fishbook.authoring import Array
from fishbook.solutions import ch06_techniques as right

from ...toolbox import CHANGES_X
from ..checks import Dropout
from ..dropout import MESSAGES


class InSteps(right.Dropout):
    """A right answer, cut into steps. A mistake replaces one of them."""

    def forward(self, x: Array, train_flg: bool = True) -> Array:
        if not train_flg:
            return self.at_test_time(x)
        self.is_kept = self.mask(x)
        return self.in_training(x)

    def mask(self, x: Array) -> Array:
        return np.random.rand(*x.shape) < self.keep

    def in_training(self, x: Array) -> Array:
        return x * self.is_kept

    def at_test_time(self, x: Array) -> Array:
        return x * self.keep


def mistake(name: str, method: str | None = None) -> Callable[[Any], Any]:
    return Dropout.mistake(MESSAGES[name], name=name, method=method)


def edit(name: str, old: str, new: str) -> None:
    Dropout.edit(name, MESSAGES[name], old, new)


@mistake("drops-nothing")
class MaskNotApplied(InSteps):
    def in_training(self, x: Array) -> Array:
        return x


edit("drops-nothing", "= True", "= False")
edit("ratio-is-kept", "<", ">")
edit("wrong-share", "random.rand", "random.randn")
edit("wrong-share", "1 - dropout_ratio", "0.5")


@mistake("not-x")
class ReturnsTheMask(InSteps):
    def in_training(self, x: Array) -> Array:
        return self.is_kept


@mistake("not-x")
class MaskOfFractions(InSteps):
    def mask(self, x: Array) -> Array:
        return np.random.rand(*x.shape)


@mistake("training-scale")
class MultipliesByKeep(InSteps):
    def in_training(self, x: Array) -> Array:
        return x * self.is_kept * self.keep


@mistake("training-scale")
class DividesByRatio(InSteps):
    def in_training(self, x: Array) -> Array:
        return x * self.is_kept / (1 - self.keep)


@mistake("mask-is-shared")
class OneMaskForAllRows(InSteps):
    def mask(self, x: Array) -> Array:
        columns = x.shape[-1]  # a shuffle drops just the right share of them, so that only the sharing is wrong
        return np.resize(np.random.permutation(columns) / columns, x.shape) < self.keep


@mistake("same-mask")
class SetsTheSeed(InSteps):
    def mask(self, x: Array) -> Array:
        return np.random.RandomState(0).rand(*x.shape) < self.keep


edit("drops-at-test-time", "not train_flg", "False")


@mistake("never-scaled")
class NeverScaled(InSteps):
    def at_test_time(self, x: Array) -> Array:
        return x


@mistake("scaled-twice")
class ScaledTwice(InSteps):
    def in_training(self, x: Array) -> Array:
        return x * self.is_kept / self.keep

    def backward(self, dout: Array) -> Array:
        return dout * self.is_kept / self.keep


@mistake("test-scale")
class TestsTimesRatio(InSteps):
    def at_test_time(self, x: Array) -> Array:
        return x * (1 - self.keep)


@mistake("test-scale")
class TestsOverKeep(InSteps):
    def at_test_time(self, x: Array) -> Array:
        return x / self.keep


@mistake("backward-drops-nothing", method="backward")
def passes_everything(self: Any, dout: Array) -> Array:
    return dout


@mistake("backward-inverted", method="backward")
def passes_what_was_dropped(self: Any, dout: Array) -> Array:
    return dout * ~self.is_kept


@mistake("backward-other-mask", method="backward")
def draws_again(self: Any, dout: Array) -> Array:
    return dout * (np.random.rand(*dout.shape) < self.keep)


@mistake("backward-scale", method="backward")
def ignores_dout(self: Any, dout: Array) -> Array:
    return self.is_kept


@mistake("backward-scale")
class InvertedInForwardOnly(InSteps):
    def in_training(self, x: Array) -> Array:
        return x * self.is_kept / self.keep

    def at_test_time(self, x: Array) -> Array:
        return x


@mistake("mask-from-output")
class MaskFromOutput(InSteps):
    def in_training(self, x: Array) -> Array:
        out = x * self.is_kept
        self.is_kept = out != 0
        return out


@Dropout.mistake(CHANGES_X)
class ChangesItsInput(InSteps):
    def in_training(self, x: Array) -> Array:
        x *= self.is_kept
        return x


Dropout.edit(
    "shape-as-one-argument",
    "np.random.rand takes each size as an argument of its own. A * in front of the shape unpacks it.",
    "(*x",
    "(x",
)
