"""The book's convolutional network, trained with Adam."""

from typing import Any

import click

from fishbook.authoring.demos import BATCH_SIZE, HIDDEN_SIZE, LEARNING_RATE, STEPS, WEIGHT_INIT_STD, Run, Setting

from ..recipes import optimize
from .conv_net import conv_param

FILTERS = Setting("filters", 30, click.IntRange(1, 100), "How many filters the convolution has.")


def network(own: Any, settings: Any) -> Any:
    filters = conv_param(settings.filters, 5, pad=0, stride=1)
    return own.SimpleConvNet((1, 28, 28), filters, settings.hidden_size, 10, settings.weight_init_std)


run = Run(
    parts=["ch07.SimpleConvNet", "ch06.Adam"],
    settings=[
        STEPS.at(1200),
        BATCH_SIZE._replace(type=click.IntRange(1, 1_000)),  # each image of a batch takes about a megabyte
        LEARNING_RATE.at(0.002),
        FILTERS,
        HIDDEN_SIZE.at(100),
        WEIGHT_INIT_STD,
    ],
    network=network,
    loop=lambda own, network, data, settings: optimize(own.Adam(settings.learning_rate), network, data, settings),
    flatten=False,
    measured_images=2_000,
)
