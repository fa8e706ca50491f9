"""The book's run: a 784-50-10 network, and 10,000 steps of plain gradient descent."""

from fishbook.authoring.demos import BATCH_SIZE, HIDDEN_SIZE, LEARNING_RATE, STEPS, WEIGHT_INIT_STD, Run

run = Run(
    parts=["ch04.TwoLayerNet", "ch04.train"],
    settings=[STEPS, BATCH_SIZE, LEARNING_RATE, HIDDEN_SIZE, WEIGHT_INIT_STD],
    network=lambda own, settings: own.TwoLayerNet(784, settings.hidden_size, 10, settings.weight_init_std),
)
