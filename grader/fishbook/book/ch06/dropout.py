"""The checks of Dropout. Any mask is right, and so are two ways of scaling, so each check has a rule."""

import math
from typing import Any

import numpy as np

from fishbook.authoring import Array, Cause, Exercise, Generator, Subject

from ..toolbox import check_leaves_x

RATIO, KEEP = 0.3, 0.7
LARGE, SMALL = (50, 80), (6, 2, 10)
LEEWAY = 0.05  # for the share of a LARGE array that is dropped: over six standard errors

MESSAGES = {
    "drops-nothing": "Nothing is dropped in training. Is train_flg True by default, and is the mask applied?",
    "ratio-is-kept": "dropout_ratio is the share that is kept, but should be the share that is dropped.",
    "wrong-share": "The share that is dropped is not dropout_ratio. Are the random numbers spread evenly from 0 to 1?",
    "not-x": "What is kept is not x times one fixed number. Is the mask made of only True and False, and applied to x?",
    "training-scale": "In training, what is kept should stay as it is, or be divided by 1 - dropout_ratio.",
    "mask-is-shared": "Whole rows or columns are dropped together. Draw one random number for each element of x.",
    "same-mask": "Two calls drop the same places. Draw a new mask in each call, and do not set the seed there.",
    "drops-at-test-time": "Elements are dropped at test time too. Look at train_flg.",
    "never-scaled": "Neither mode is scaled, so the next layer gets more at test time than it did in training.",
    "scaled-twice": "Both modes are scaled, which mixes the two forms. Choose one row of the table.",
    "test-scale": "At test time the output is not as strong as it is on average in training. Which share is kept?",
    "backward-drops-nothing": "backward lets all of dout through, even where forward dropped x.",
    "backward-inverted": "backward lets dout through just where forward dropped x. Turn the mask round.",
    "backward-other-mask": "backward drops other places than the latest forward of this layer did. Keep that mask.",
    "backward-scale": "backward drops the right places, but the rest is not dout, scaled as forward scaled x.",
    "mask-from-output": "Where x is 0, backward always gives 0. Keep the mask itself: the output cannot tell you.",
}


def _cause(name: str) -> Cause:
    return Cause(f"Dropout-{name}", MESSAGES[name])


def _values(shape: tuple[int, ...], period: int = 7) -> Array:
    """Numbers of both signs and never 0. They are the same each time, so that a rule can divide by them."""
    return (np.arange(math.prod(shape)) % period - 2.25).reshape(shape)


def _factors(result: Array, shape: tuple[int, ...], period: int = 7) -> Array:
    """What each element was multiplied by."""
    if result.shape != shape:
        raise ValueError("the wrong form")
    return result / _values(shape, period)


def _near(values: Any, target: Any) -> bool:
    return bool(np.all(np.abs(values - target) < 1e-5))


def _training_fault(result: Array, ratio: float) -> Cause | None:
    factors = _factors(result, LARGE)
    kept, share = factors[factors != 0], np.mean(factors == 0)
    if not _near(kept, kept[:1]):
        return _cause("not-x")
    if abs(share - ratio) > (LEEWAY if ratio else 0.001):
        if abs(1 - share - ratio) < LEEWAY:
            return _cause("ratio-is-kept")
        return _cause("wrong-share" if share else "drops-nothing")
    return None if _near(kept, 1) or _near(kept, 1 / (1 - ratio)) else _cause("training-scale")


def _other_ratios(results: list[Array]) -> Cause | None:
    if _training_fault(results[0], 0.5) or _training_fault(results[1], 0):
        return Cause(None, "Dropout() should drop about half of the elements, and Dropout(0.0) none.")
    return None


def _independent(results: list[Array]) -> Cause | None:
    first, second = (_factors(result, LARGE) == 0 for result in results)
    if first.all() or not first.any():
        return _cause("wrong-share" if first.any() else "drops-nothing")
    if (first == first[:1]).all() or (first == first[:, :1]).all():
        return _cause("mask-is-shared")
    return _cause("same-mask") if (first == second).all() else None


def _as_strong(results: list[Array]) -> Cause | None:
    training, testing = (_factors(result, SMALL) for result in results)
    if not testing.all():
        return _cause("drops-at-test-time")
    if _near(testing, KEEP * training.max()):
        return None
    if _near(training.max(), 1) and _near(testing, 1):
        return _cause("never-scaled")
    return _cause("scaled-twice" if _near(training.max(), 1 / KEEP) and _near(testing, KEEP) else "test-scale")


def _same_factors(results: list[Array]) -> Cause | None:
    forward, backward = _factors(results[0], SMALL), _factors(results[1], SMALL, period=11)
    if _near(backward, forward):
        return None
    if np.array_equal(backward == 0, forward == 0):
        return _cause("backward-scale")
    if np.array_equal(backward == 0, forward != 0):
        return _cause("backward-inverted")
    return _cause("backward-drops-nothing" if backward.all() else "backward-other-mask")


def _passes_zeros(dx: Array) -> Cause | None:
    return None if _factors(dx, SMALL).any() else _cause("mask-from-output")


def check_dropout(layer: Exercise) -> None:
    @layer.check("in training, it drops about dropout_ratio of x", rule=lambda y: _training_fault(y, RATIO))
    def drops(Dropout: Subject, rng: Generator) -> Array:
        return Dropout(RATIO).forward(_values(LARGE))

    @layer.check("the ratio is 0.5 unless it is given, and may be 0", rule=_other_ratios)
    def ratios(Dropout: Subject, rng: Generator) -> list[Array]:
        return [instance.forward(_values(LARGE), True) for instance in (Dropout(), Dropout(0.0))]

    @layer.check("each element is dropped on its own, and afresh in each call", rule=_independent)
    def afresh(Dropout: Subject, rng: Generator) -> list[Array]:
        instance = Dropout(RATIO)
        return [instance.forward(_values(LARGE), True) for _ in range(2)]

    @layer.check("at test time, nothing is dropped and the output is as strong on average", rule=_as_strong)
    def test_time(Dropout: Subject, rng: Generator) -> list[Array]:
        instance = Dropout(RATIO)
        return [instance.forward(_values(SMALL), train_flg) for train_flg in (True, False)]

    @layer.check("backward treats dout as the latest forward of its own layer treated x", rule=_same_factors)
    def backward(Dropout: Subject, rng: Generator) -> list[Array]:
        instance, other, x = Dropout(RATIO), Dropout(RATIO), _values(SMALL)
        instance.forward(x[:2], True)
        result = instance.forward(x, True)
        other.forward(x, True)
        return [result, instance.backward(_values(SMALL, period=11))]

    @layer.check("an x of 0 that was kept still gets its gradient", rule=_passes_zeros)
    def kept_zeros(Dropout: Subject, rng: Generator) -> Array:
        instance = Dropout(RATIO)
        instance.forward(np.zeros(SMALL), True)
        return instance.backward(_values(SMALL))

    check_leaves_x(layer, (4, 6))
