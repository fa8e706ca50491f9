"""MNIST for the end-to-end items. The kit counts the right answers itself."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from fishbook.authoring import Array, Cause, EndToEnd, Generator, Message, Rule, say

from . import mnist

raw_digits = cache(mnist.read_part)


def prepare() -> None:
    raw_digits("train")
    raw_digits("t10k")


def training_digits(rows: slice | Array = slice(None), flatten: bool = True) -> tuple[Array, Array]:
    """Fresh images and one-hot labels."""
    pixels, labels = raw_digits("train")
    return mnist.prepare(pixels[rows], labels[rows], normalize=True, flatten=flatten, one_hot_label=True)


def test_digits(rows: slice = slice(None), flatten: bool = True) -> tuple[Array, Array]:
    """Fresh images and plain labels."""
    pixels, labels = raw_digits("t10k")
    return mnist.prepare(pixels[rows], labels[rows].copy(), normalize=True, flatten=flatten, one_hot_label=False)


def answers(predict: Callable[[Array], Array], flatten: bool = True, batch_size: int = 250) -> Array:
    """The digit that `predict` finds likeliest, for each of the 10,000 test images."""
    batches = (test_digits(slice(start, start + batch_size), flatten)[0] for start in range(0, 10_000, batch_size))
    return np.concatenate([np.argmax(predict(batch), axis=1) for batch in batches])


def accuracy(answers: Array) -> float:
    labels = raw_digits("t10k")[1]
    return float(np.mean(answers == labels)) if answers.shape == labels.shape else 0.0


def summary(answers: Array) -> Message:
    return say("Your code reads {share:.2%} of the 10,000 test digits correctly.", share=accuracy(answers))


def reaches(threshold: float) -> Rule:
    def rule(answers: Array) -> Cause | None:
        if accuracy(answers) >= threshold:
            return None
        message = say(
            "Your code reads {share:.2%} of the 10,000 test digits correctly. It needs {needed:.1%}. "
            "Its parts pass one by one, so look at how they fit together, and at any notes on them.",
            share=accuracy(answers),
            needed=threshold,
        )
        return Cause("accuracy-too-low", message)

    return rule


def check_training(item: EndToEnd, quick_rate: float, full_threshold: float) -> None:
    """Train the learner's TwoLayerNet with the learner's loop: briefly, or with --full as the book does."""

    def train(own: Any, network: Any, rows: slice, steps: int, batch_size: int, rate: float) -> None:
        x, t = training_digits(rows)
        own.train(network, x, t, x[:100].copy(), t[:100].copy(), steps, batch_size, rate)  # it sees no test digit

    @item.check("after a moment's training, it reads 88% of the test digits", rule=reaches(0.88))
    def quick(own: Any, rng: Generator) -> Array:
        network = own.TwoLayerNet(784, 50, 10, 0.1)
        train(own, network, slice(7_500), 150, 50, quick_rate)
        # At a high rate, one unlucky last batch can cost three points of accuracy. A few gentle steps undo that.
        train(own, network, slice(7_500, 11_500), 40, 100, quick_rate / 5)
        return answers(network.predict)

    sentence = say("after the book's 10,000 steps, it reads {share:.1%} of the test digits", share=full_threshold)

    @item.full_check(sentence, rule=reaches(full_threshold))
    def full(own: Any, rng: Generator) -> Array:
        network = own.TwoLayerNet(784, 50, 10)
        train(own, network, slice(None), 10_000, 100, 0.1)
        return answers(network.predict)
