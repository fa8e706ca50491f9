"""The book's run: a 784-50-10 network, and 10,000 steps of plain gradient descent."""

from typing import Any

from fishbook.authoring import Data, Run

from ..runs import (
    BATCH_SIZE,
    HIDDEN_SIZE,
    LEARNING_RATE,
    MNIST_AS_ROWS,
    READS_PROBABILITIES,
    STEPS,
    WEIGHT_INIT_STD,
    in_browser,
)


def loop(own: Any, network: Any, data: Data, settings: Any) -> None:
    own.train(network, *data, settings.steps, settings.batch_size, settings.learning_rate)


run = Run(
    parts=["ch04.TwoLayerNet", "ch04.train"],
    dataset=MNIST_AS_ROWS,
    settings=[STEPS, BATCH_SIZE, LEARNING_RATE, HIDDEN_SIZE, WEIGHT_INIT_STD],
    network=lambda own, settings: own.TwoLayerNet(784, settings.hidden_size, 10, settings.weight_init_std),
    loop=loop,
    reader=READS_PROBABILITIES,
    in_browser=in_browser(steps=4500, batch_size=50, learning_rate=1.5),
)
