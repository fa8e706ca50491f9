"""What the chapters' runs of `fishbook train` share: MNIST, the usual settings, and a loop."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from fishbook.authoring import Array, Data, Dataset, InBrowser, Pad, Prepared, Reader, Setting, Words, say

from . import digits, mnist
from .photos import strokes
from .recipes import batches

STEPS = Setting("steps", 10_000, say("How many times to update the weights."), at_least=1, at_most=1_000_000)
BATCH_SIZE = Setting(
    "batch_size", 100, say("The batch size: how many images each step learns from."), at_least=1, at_most=10_000
)
LEARNING_RATE = Setting("learning_rate", 0.1, say("The learning rate: how far each step goes."), above=0, at_most=1e6)
HIDDEN_SIZE = Setting("hidden_size", 50, say("How many neurons a hidden layer has."), at_least=1, at_most=1_000)
WEIGHT_INIT_STD = Setting("weight_init_std", 0.01, say("How large the initial weights are."), at_least=0, at_most=100)


def _load(flatten: bool) -> Data:
    train, test = mnist.load_mnist(flatten=flatten, one_hot_label=True)
    return Data(*train, *test)


def _result(accuracy: float, time: Words) -> Words:
    wording = "After {time}, your network reads {accuracy:.2%} of the 10,000 test digits correctly."
    return say(wording, time=time, accuracy=accuracy)


MNIST_AS_ROWS = Dataset(
    "MNIST",
    partial(_load, flatten=True),
    guessing=0.15,  # always giving the commonest digit gets 11% right
    result=_result,
    short_result=lambda accuracy: say("{accuracy:.2%} of the test digits right", accuracy=accuracy),
    accuracy_title=say("Accuracy: how many digits it reads"),
    curve_names=(say("training images"), say("test images")),
)
MNIST_AS_IMAGES = MNIST_AS_ROWS._replace(load=partial(_load, flatten=False))


def _load_fewer(flatten: bool) -> Data:
    train, test = (mnist.prepare(*part, True, flatten, one_hot_label=True) for part in digits.for_a_browser())
    return Data(*train, *test)


def _result_on_fewer(accuracy: float, time: Words) -> Words:
    wording = "After {time}, your network reads {accuracy:.2%} of 2,000 test digits correctly."
    return say(wording, time=time, accuracy=accuracy)


def in_browser(flatten: bool = True, **defaults: float) -> InBrowser:
    fewer = MNIST_AS_ROWS._replace(load=partial(_load_fewer, flatten), result=_result_on_fewer)
    return InBrowser(defaults, fewer, measured=1_000)


def _prepare(own: Any, image: Array) -> Prepared:
    from .photos.steps import prepare  # only `read` waits for Pillow

    return prepare(own, image)


READS_SCORES = Reader(
    _prepare,
    prepares_with=["ch01.scale_image", "ch01.invert_image", "ch01.center_image"],
    probabilities=lambda own, scores: own.softmax(scores),
    answers_with=["ch03.softmax"],
    pad=Pad(
        answers=[str(digit) for digit in digits.TEN_KINDS],
        image=lambda own, drawn: own.center_image(strokes.framed(drawn)),
        parts=["ch01.center_image"],
        example=digits.example,
    ),
)
READS_PROBABILITIES = READS_SCORES._replace(probabilities=lambda own, y: y, answers_with=[])


def optimize(optimizer: Any, network: Any, data: Sequence[Array], settings: Any, *mode: bool) -> None:
    """Chapter 4's loop, with an optimizer. `mode` is the rest of the loss's arguments."""
    x, t = data[:2]
    rng = np.random.default_rng(np.random.randint(2**31))  # the run's --seed has set np.random
    for step, rows in enumerate(batches(rng, settings.steps, settings.batch_size, len(x))):
        optimizer.update(network.params, network.gradient(x[rows], t[rows]))
        network.loss(x[rows], t[rows], *mode)  # the kit records both of these
        if step % (len(x) // settings.batch_size) == 0:
            network.accuracy(x, t)
