"""What `fishbook read` needs from a pack: how a learner's image becomes a sample, and a network's answer to it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fishbook.basics.words import Words


class Step(NamedTuple):
    title: Words
    image: np.ndarray  # (height, width) or (height, width, 3), from 0 for black to 1 for white


class Prepared(NamedTuple):
    steps: Sequence[Step]  # the last one's image is what the network is given
    remarks: Sequence[Words] = ()


class Pad(NamedTuple):
    """How the site reads what is drawn on it. It has no Pillow, so these functions use NumPy alone."""

    answers: Sequence[str]  # what each of the probabilities stands for
    # (own, strokes) -> the image that the network is given, of shape (height, width), from 0 for black to 1 for white.
    # There is at least one stroke. Each has shape (points, 2): x to the right and y downwards, in any unit.
    image: Callable[[Any, Sequence[np.ndarray]], np.ndarray]
    parts: Sequence[str]  # the ids of the exercises that `image` calls
    example: Callable[[int], tuple[np.ndarray, int]]  # any number from 0 -> such an image, and its place in `answers`


class Reader(NamedTuple):
    """A `Run` with one of these can read images. Its network's `predict(x)` gives a row for each sample.

    `own` has the exercises that are named here as attributes: the learner's if it passes, and otherwise the solution.
    """

    # (own, an image of shape (height, width, 4), as RGBA from 0 to 255). A FishbookError refuses that image alone.
    prepare: Callable[[Any, np.ndarray], Prepared]
    prepares_with: Sequence[str]  # the ids of exercises
    probabilities: Callable[[Any, np.ndarray], np.ndarray]  # (own, what `predict` gave)
    answers_with: Sequence[str] = ()
    pad: Pad | None = None  # for drawing in a browser
