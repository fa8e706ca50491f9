"""Read test digits with trained weights: the mnist item of chapter 3."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fishbook.authoring import Array, Cause, Chapter, EndToEnd, Generator, say

from ..digits import EVERY_DIGIT, Digits, FewerDigits
from ..mnist import load_weights
from ..sizes import Pace, Seen, Sizes, accuracy_fault, add_mnist, read

COMPARED = 40  # for the first so many digits, the probabilities themselves must be the reference's

_weights = cache(load_weights)


class Reading(NamedTuple):
    chapter: Chapter
    digits: Digits
    batch_size: int
    threshold: float  # the reference's accuracy, less a digit or so that rounding may tip

    @property
    def counted_digits(self) -> int:
        """How many batch_accuracy gets: a batch and a half."""
        return self.batch_size * 3 // 2

    def run(self, own: Any, rng: Generator, rounds: float) -> Seen:
        weights = {key: array.copy() for key, array in _weights().items()}
        pace = Pace(self.digits.test_count + self.counted_digits, rounds)
        y = read(lambda x: own.predict(weights, x), self.digits, self.batch_size, pace)
        pace.start_batch(self.counted_digits)
        rows = slice(self.counted_digits)
        x, t = self.digits.test_images(rows), self.digits.test_labels[rows].copy()
        share = own.batch_accuracy(weights, x, t, self.batch_size)
        return {"answers": y.argmax(axis=1), "probabilities": y[:COMPARED], "batch_accuracy": share}

    def fault(self, seen: Seen) -> Cause | None:
        if too_low := accuracy_fault(self.digits, seen["answers"], self.threshold):
            return too_low
        if not np.allclose(seen["probabilities"], _expected_probabilities(self), atol=1e-3):
            wording = (
                "On real digits, predict gives other probabilities than it should. "
                "Its parts pass one by one, so look at how they fit together, and at any notes on them."
            )
            return Cause("probabilities-differ", say(wording))
        count = self.counted_digits
        share = float(np.mean(seen["answers"][:count] == self.digits.test_labels[:count]))
        if not abs(seen["batch_accuracy"] - share) < 0.003:
            wording = "On {count} digits batch_accuracy gives {yours}, not {expected:g}."
            message = say(wording, count=count, yours=str(seen["batch_accuracy"]), expected=share)
            return Cause("accuracy-miscounted", message)
        return None


@cache
def _expected_probabilities(reading: Reading) -> Array:
    expected: Array = reading.chapter.reference.predict(_weights(), reading.digits.test_images(slice(COMPARED)))
    return expected


def add_reading(chapter: Chapter) -> EndToEnd:
    sizes = Sizes(
        quick=Reading(chapter, FewerDigits(2_000), batch_size=100, threshold=0.9765),
        scaled=Reading(chapter, FewerDigits(50), batch_size=10, threshold=0.98),
        full=Reading(chapter, EVERY_DIGIT, batch_size=200, threshold=0.9758),
    )
    sentence = "with trained weights, it reads the test digits as well as the reference"
    return add_mnist(chapter, 2, ["ch03.predict", "ch03.batch_accuracy"], sizes, sentence, sentence, "reads_digits")
