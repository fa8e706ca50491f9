"""The book's convolutional network, trained with Adam."""

from typing import Any

from fishbook.authoring import Run, Setting, say

from ..runs import (
    BATCH_SIZE,
    HIDDEN_SIZE,
    LEARNING_RATE,
    MNIST_AS_IMAGES,
    READS_SCORES,
    STEPS,
    WEIGHT_INIT_STD,
    in_browser,
    optimize,
)
from .conv_net import conv_param

FILTERS = Setting("filters", 30, say("How many filters the convolution has."), at_least=1, at_most=100)


def network(own: Any, settings: Any) -> Any:
    filters = conv_param(settings.filters, 5, pad=0, stride=1)
    return own.SimpleConvNet((1, 28, 28), filters, settings.hidden_size, 10, settings.weight_init_std)


run = Run(
    parts=["ch07.SimpleConvNet", "ch06.Adam"],
    dataset=MNIST_AS_IMAGES,
    settings=[
        STEPS.but(default=1200),
        BATCH_SIZE.but(at_most=1_000),  # each image of a batch takes about a megabyte
        LEARNING_RATE.but(default=0.002),
        FILTERS,
        HIDDEN_SIZE.but(default=100),
        WEIGHT_INIT_STD,
    ],
    network=network,
    loop=lambda own, network, data, settings: optimize(own.Adam(settings.learning_rate), network, data, settings),
    measured=2_000,
    reader=READS_SCORES,
    in_browser=in_browser(
        flatten=False, steps=480, batch_size=50, learning_rate=0.007, filters=8, hidden_size=50, weight_init_std=0.1
    ),
)
