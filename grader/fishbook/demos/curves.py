"""The loss and accuracy curves of a training run."""

import numpy as np

from fishbook.demos.gallery import BLUE, ORANGE, Figure
from fishbook.demos.progress import RECENT, Progress

SIZE = (11, 4.8)


def draw(figure: Figure, progress: Progress) -> None:
    left, right = figure.subplots(1, 2)
    losses = np.array(progress.losses)
    steps = np.arange(1, len(losses) + 1)
    is_short = len(losses) < 2 * RECENT
    left.plot(steps, losses, ".-" if is_short else "-", color=BLUE, alpha=1 if is_short else 0.3, label="each batch")
    if not is_short:
        means = np.convolve(losses, np.ones(RECENT) / RECENT, "valid")
        left.plot(steps[: len(means)] + RECENT // 2, means, color=BLUE, label=f"mean of {RECENT} batches")
    left.set(title="Loss: how wrong it is", xlabel="step", ylabel="loss", ylim=(0, 1.05 * losses.max() or 1))
    left.locator_params(axis="x", integer=True)

    epochs = np.array(list(progress.accuracies)) / progress.epoch_length
    on_train, on_test = 100 * np.reshape(list(progress.accuracies.values()), (-1, 2)).T
    for name, values, style, colour in (("training", on_train, "o-", BLUE), ("test", on_test, "s--", ORANGE)):
        last = f": {values[-1]:.2f}% at epoch {epochs[-1]:.1f}" if len(values) else ""
        right.plot(epochs, values, style, color=colour, markersize=4, label=f"{name} images{last}")
    right.set(title="Accuracy: how many digits it reads", ylabel="% right", ylim=(0, 102))
    span = max(1, len(losses) / progress.epoch_length)
    right.set_xlim(-0.03 * span, 1.03 * span)
    right.set_xlabel(f"epoch ({progress.epoch_length:,} steps each)")
    for ax in (left, right):
        ax.legend(loc="best")
        ax.grid(alpha=0.3)
