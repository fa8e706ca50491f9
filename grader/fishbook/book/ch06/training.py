"""A deeper network, with a choice of optimizer and of remedies for overfitting."""

from collections.abc import Sequence
from typing import Any

import click

from fishbook.authoring.demos import BATCH_SIZE, HIDDEN_SIZE, LEARNING_RATE, STEPS, Run, Setting

from ..recipes import optimize

OPTIMIZERS = ["SGD", "Momentum", "AdaGrad", "Adam"]
OPTIMIZER = Setting(
    "optimizer", "Adam", click.Choice(OPTIMIZERS, case_sensitive=False), "Which of your optimizers takes the steps."
)
HIDDEN_LAYERS = Setting("hidden_layers", 2, click.IntRange(1, 20), "How many hidden layers there are.")
DROPOUT = Setting("dropout", 0.1, click.FloatRange(0, 1, max_open=True), "The share of neurons that is switched off.")
WEIGHT_DECAY = Setting("weight_decay", 0.0, click.FloatRange(0, 100), "How hard the weights are pulled towards 0.")


def network(own: Any, settings: Any) -> Any:
    hidden = [settings.hidden_size] * settings.hidden_layers
    return own.DeeperNet(784, hidden, 10, settings.dropout, settings.weight_decay)


def loop(own: Any, network: Any, data: Sequence[Any], settings: Any) -> None:
    optimize(getattr(own, settings.optimizer)(settings.learning_rate), network, data, settings, True)


run = Run(
    parts=[f"ch06.{name}" for name in [*OPTIMIZERS, "DeeperNet"]],
    settings=[
        STEPS.at(3000),
        BATCH_SIZE,
        LEARNING_RATE.at(0.002),
        OPTIMIZER,
        HIDDEN_SIZE.at(100),
        HIDDEN_LAYERS,
        DROPOUT,
        WEIGHT_DECAY,
    ],
    network=network,
    loop=loop,
)
