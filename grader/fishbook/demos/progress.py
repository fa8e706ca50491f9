"""A training run as it goes: what has been measured so far."""

import statistics
import time

import numpy as np

from fishbook.authoring import Array, Words, say
from fishbook.basics.durations import duration

# Translators: one update of the parameters. It heads a column, and names an axis.
STEP = say("step")
# Translators: the value of the loss function. It heads a column, and names an axis.
LOSS = say("loss")
# Translators: these head the columns of a table, so keep them short.
TEST_ACCURACY = say("test accuracy")
LOSS_TITLE = say("Loss: how wrong it is")
# Translators: an axis that shows accuracy in percent.
SHARE_RIGHT = say("% right")
RECENT = 100  # one batch's loss is noisy, so what is shown is the mean of the last so many


class Progress:
    """A front shows it by extending `add_loss` and `add_accuracies`."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.epoch_length = 1  # in steps
        self.losses: list[float] = []  # one for each finished step
        self.accuracies: dict[int, tuple[float, float]] = {}  # step -> on the training set, on the test set
        self.estimates: dict[int, tuple[float, float]] = {}  # likewise, from a part of each set. Only curves show these
        self.started = time.monotonic()

    def start(self, epoch_length: int) -> None:
        """The data is loaded, and the first step is next."""
        self.epoch_length = epoch_length
        self.started = time.monotonic()

    def add_loss(self, loss: float) -> None:
        self.losses.append(loss)

    def add_accuracies(self, step: int, train: float, test: float) -> None:
        self.accuracies[step] = train, test

    def curve(self) -> Array:
        """Rows of (step, accuracy on the training set, on the test set)."""
        points = sorted((self.estimates | self.accuracies).items())
        return np.array([(step, *accuracies) for step, accuracies in points], float).reshape(-1, 3)

    def status(self) -> Words:
        """How far it has come, once a step has ended."""
        done = len(self.losses)
        left = duration((time.monotonic() - self.started) / done * max(self.steps - done, 0))
        wording = "step {done:,} of {steps:,}, loss {loss:.3f}, {time} left"
        return say(wording, done=done, steps=self.steps, loss=self.recent_loss(), time=left)

    def stopped(self) -> Words:
        if not self.losses:
            return say("Stopped before the first step ended, so there are no curves.")
        return say("Stopped at step {step:,}.", step=len(self.losses))

    def recent_loss(self) -> float:
        return statistics.fmean(self.losses[-RECENT:] or [float("nan")])
