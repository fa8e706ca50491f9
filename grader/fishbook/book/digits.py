"""The digits that the end-to-end items and the pictures use: all of MNIST, or a smaller problem made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from fishbook.authoring import Array

from . import mnist

SIDE = 28
MIDDLE = slice(2, 26)  # the border around it is nearly always blank
SMALL_SIDE = 12
SMALL_TRAINING_IMAGES = 15_000
TRAINING_IMAGES_IN_A_BROWSER = 20_000
# Not the first 2,000, which are harder than the rest. Every fifth one is a fair sample.
SAMPLED = slice(None, None, 5)
TEN_KINDS = tuple(range(10))

raw_digits = cache(mnist.read_part)


def training_digits(rows: slice | Array = slice(None), flatten: bool = True) -> tuple[Array, Array]:
    """Fresh images and one-hot labels."""
    pixels, labels = raw_digits("train")
    return mnist.prepare(pixels[rows], labels[rows], normalize=True, flatten=flatten, one_hot_label=True)


def test_digits(rows: slice = slice(None), flatten: bool = True) -> tuple[Array, Array]:
    """Fresh images and plain labels."""
    pixels, labels = raw_digits("t10k")
    return mnist.prepare(pixels[rows], labels[rows].copy(), normalize=True, flatten=flatten, one_hot_label=False)


def for_a_browser() -> tuple[mnist.Images, mnist.Images]:
    """The raw pixels and labels of a third of the training set, and of a fifth of the test set."""
    train = _first_training_images(), _labels("train")[:TRAINING_IMAGES_IN_A_BROWSER]
    return train, (_sampled_test_images(), _labels("t10k")[SAMPLED])


def example(number: int) -> tuple[Array, int]:
    """A test image of shape (28, 28), and its digit."""
    images, labels = _sampled_test_images(), _labels("t10k")[SAMPLED]
    row = number % len(images)
    return images[row].reshape(SIDE, SIDE) / 255, int(labels[row])


def answers(predict: Callable[[Array], Array], batch_size: int = 250) -> Array:
    """The digit that `predict` finds likeliest, for each of the 10,000 test images."""
    batches = (test_digits(slice(start, start + batch_size))[0] for start in range(0, 10_000, batch_size))
    return np.concatenate([np.argmax(predict(batch), axis=1) for batch in batches])


def accuracy(answers: Array) -> float:
    return EVERY_DIGIT.accuracy(answers)


class Digits:
    """A problem to learn and to be tested on. This one is MNIST as it is. Images come as rows, fresh each time."""

    side = SIDE
    kinds = TEN_KINDS  # a label is a place in this
    test_count = 10_000

    @property
    def training_count(self) -> int:
        return 60_000

    @cached_property
    def test_labels(self) -> Array:
        return _labels("t10k")

    def training(self, rows: slice | Array) -> tuple[Array, Array]:
        """Images and one-hot labels."""
        return training_digits(rows)

    def test_images(self, rows: slice) -> Array:
        return test_digits(rows)[0]

    def accuracy(self, answers: Array) -> float:
        return float(np.mean(answers == self.test_labels)) if answers.shape == self.test_labels.shape else 0.0

    def load(self) -> None:
        """Read the files now, and not when they are first needed."""
        self.test_images(slice(1))
        self.accuracy(self.test_labels)


class FewerDigits(Digits):
    """The same images, with a shorter test."""

    def __init__(self, test_count: int) -> None:
        self.test_count = test_count

    @cached_property
    def test_labels(self) -> Array:
        return _labels("t10k")[SAMPLED][: self.test_count]

    def test_images(self, rows: slice) -> Array:
        return np.divide(_sampled_test_images()[: self.test_count][rows], 255, dtype=np.float32)


@dataclass
class SmallDigits(Digits):
    """Shrunken images. With the mean image taken away and the contrast raised, they are learned in far fewer steps."""

    side: int  # it divides SMALL_SIDE
    test_count: int
    kinds: tuple[int, ...] = TEN_KINDS

    @property
    def training_count(self) -> int:
        return len(self._training[1])

    @cached_property
    def test_labels(self) -> Array:
        return self._of_these_kinds(_labels("t10k")[SAMPLED])[1][: self.test_count]

    def training(self, rows: slice | Array) -> tuple[Array, Array]:
        labels = self._training[1][rows]
        return self._training_images[rows].copy(), np.eye(len(self.kinds)).take(labels, axis=0)

    def test_images(self, rows: slice) -> Array:
        return self._centred(self._test_pixels[rows])

    @cached_property
    def _training(self) -> tuple[Array, Array]:
        rows, labels = self._of_these_kinds(_labels("train")[:SMALL_TRAINING_IMAGES])
        return _shrunk(_small_training_images()[rows], self.side), labels

    @cached_property
    def _training_images(self) -> Array:
        return self._centred(self._training[0])

    @cached_property
    def _test_pixels(self) -> Array:
        rows, _ = self._of_these_kinds(_labels("t10k")[SAMPLED])
        return _shrunk(_small_test_images()[rows[: self.test_count]], self.side)

    @cached_property
    def _mean_image(self) -> Array:
        mean: Array = self._training[0][:1000].mean(axis=0, dtype=np.float32)
        return mean

    def _centred(self, pixels: Array) -> Array:
        images: Array = pixels - self._mean_image
        images /= 85
        return images

    def _of_these_kinds(self, labels: Array) -> tuple[Array, Array]:
        """Their rows, and their new labels."""
        rows = np.flatnonzero(np.isin(labels, self.kinds))
        return rows, np.searchsorted(self.kinds, labels[rows])


EVERY_DIGIT = Digits()


@cache
def _labels(part: str) -> Array:
    return mnist.read_file(f"{part}-labels-idx1-ubyte")


# These four are kept in small files of their own, so that a quick run never has to read the large ones.
@cache
def _sampled_test_images() -> Array:
    return mnist.cached("t10k-sample", (2_000, SIDE**2), 0xFAC0976ACBE569DE, lambda: raw_digits("t10k")[0][SAMPLED])


@cache
def _first_training_images() -> Array:
    count = TRAINING_IMAGES_IN_A_BROWSER
    return mnist.cached("train-first", (count, SIDE**2), 0xB17865825E25B1CB, lambda: raw_digits("train")[0][:count])


@cache
def _small_test_images() -> Array:
    return mnist.cached(
        "t10k-small", (2_000, SMALL_SIDE**2), 0x2458A74E3FBAD39C, lambda: _small(_sampled_test_images())
    )


@cache
def _small_training_images() -> Array:
    count = SMALL_TRAINING_IMAGES
    return mnist.cached(
        "train-small", (count, SMALL_SIDE**2), 0xA7F90161F4DA8911, lambda: _small(raw_digits("train")[0][:count])
    )


def _small(pixels: Array) -> Array:
    return _shrunk(pixels.reshape(-1, SIDE, SIDE)[:, MIDDLE, MIDDLE].reshape(len(pixels), -1), SMALL_SIDE)


def _shrunk(pixels: Array, side: int) -> Array:
    """Each new pixel is the mean of a square of old ones."""
    old = round(pixels.shape[1] ** 0.5) // side
    if old == 1:
        return pixels
    sums = pixels.reshape(-1, side, old, side, old).sum(axis=(2, 4), dtype=np.uint16)
    return (sums // old**2).astype(np.uint8).reshape(-1, side**2)
