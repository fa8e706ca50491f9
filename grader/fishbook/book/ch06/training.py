"""A deeper network, with a choice of optimizer and of remedies for overfitting."""

from typing import Any

from fishbook.authoring import Data, Run, Setting, say

from ..runs import BATCH_SIZE, HIDDEN_SIZE, LEARNING_RATE, MNIST_AS_ROWS, READS_SCORES, STEPS, in_browser, optimize

OPTIMIZERS = ["SGD", "Momentum", "AdaGrad", "Adam"]
OPTIMIZER = Setting("optimizer", "Adam", say("Which of your optimizers takes the steps."), choices=OPTIMIZERS)
HIDDEN_LAYERS = Setting("hidden_layers", 2, say("How many hidden layers there are."), at_least=1, at_most=20)
DROPOUT = Setting("dropout", 0.1, say("The dropout ratio: the share of neurons that is dropped."), at_least=0, below=1)
WEIGHT_DECAY = Setting(
    "weight_decay",
    0.0,
    say("The strength of weight decay, which pulls the weights towards 0."),
    at_least=0,
    at_most=100,
)


def network(own: Any, settings: Any) -> Any:
    hidden = [settings.hidden_size] * settings.hidden_layers
    return own.DeeperNet(784, hidden, 10, settings.dropout, settings.weight_decay)


def loop(own: Any, network: Any, data: Data, settings: Any) -> None:
    optimize(getattr(own, settings.optimizer)(settings.learning_rate), network, data, settings, True)


run = Run(
    parts=[f"ch06.{name}" for name in [*OPTIMIZERS, "DeeperNet"]],
    dataset=MNIST_AS_ROWS,
    settings=[
        STEPS.but(default=3000),
        BATCH_SIZE,
        LEARNING_RATE.but(default=0.002),
        OPTIMIZER,
        HIDDEN_SIZE.but(default=100),
        HIDDEN_LAYERS,
        DROPOUT,
        WEIGHT_DECAY,
    ],
    network=network,
    loop=loop,
    reader=READS_SCORES,
    in_browser=in_browser(steps=900, learning_rate=0.004),
)
