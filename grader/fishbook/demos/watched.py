"""Follow the learner's training loop from inside, by handing it a network that takes notes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fishbook.basics.errors import FishbookError
from fishbook.demos.progress import Progress

Array = np.ndarray
IMAGES_AT_ONCE = 100


class Watched:
    """The learner's network, as their loop sees it."""

    def __init__(
        self, network: Any, data: Sequence[Array], progress: Progress, measured_images: int, numerical: bool
    ) -> None:
        self._network = network
        self._data = data
        self._progress = progress
        self._measured_images = measured_images
        self._gradient = network.numerical_gradient if numerical else network.gradient
        self._step = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._network, name)

    def gradient(self, *args: Any, **options: Any) -> Any:
        self._step += 1
        return self._gradient(*args, **options)

    def loss(self, *args: Any, **options: Any) -> Any:
        loss = self._network.loss(*args, **options)
        if len(self._progress.losses) < self._step:
            if not math.isfinite(number := np.asarray(loss).item()):
                raise FishbookError(
                    f"The run diverged: at step {self._step:,} the loss became {number}, as its numbers grew too large "
                    "for a float. Try a smaller learning rate."
                )
            self._progress.add_loss(number)
        return loss

    def accuracy(self, x: Array, t: Array) -> float:
        sizes = [len(images) for images in self._data[::2]]
        return self.measure()[sizes.index(len(x))] if len(x) in sizes else self._in_batches(x, t)

    def measure(self) -> tuple[float, float]:
        """The accuracy on the training set and on the test set, worked out at most once a step."""
        if self._step not in self._progress.accuracies:
            x_train, t_train, x_test, t_test = self._data
            on_train = self._in_batches(x_train[: self._measured_images], t_train[: self._measured_images])
            self._progress.add_accuracies(self._step, on_train, self._in_batches(x_test, t_test))
        return self._progress.accuracies[self._step]

    def _in_batches(self, x: Array, t: Array) -> float:
        """All 60,000 images at once would take gigabytes."""
        batches = [slice(start, start + IMAGES_AT_ONCE) for start in range(0, len(x), IMAGES_AT_ONCE)]
        return float(sum(self._network.accuracy(x[rows], t[rows]) * len(x[rows]) for rows in batches) / len(x))
