"""The loss and accuracy curves of a training run, or of several."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fishbook.authoring import BLUE, GREEN, ORANGE, RED, Array, Axes, Dataset, Figure, counted, say
from fishbook.demos.kept_runs import KeptRun
from fishbook.demos.progress import LOSS, LOSS_TITLE, RECENT, SHARE_RIGHT, STEP, TEST_ACCURACY, Progress

SIZE = (11, 4.8)


def draw(figure: Figure, progress: Progress, dataset: Dataset) -> None:
    left, right = figure.subplots(1, 2)
    _losses(left, progress)
    _accuracies(right, progress, dataset)
    for ax in (left, right):
        ax.legend(loc="best")
        ax.grid(alpha=0.3)


def draw_together(figure: Figure, runs: Mapping[str, KeptRun]) -> None:
    """`runs` has each one by its label."""
    axes = figure.subplot_mosaic("LR;KK", height_ratios=[16, len(runs) + 1])
    left, right, key = axes["L"], axes["R"], axes["K"]
    styles: list[Any] = [
        {"color": colour, "linestyle": line} for line in ("-", "--") for colour in (BLUE, ORANGE, GREEN, RED)
    ]
    for (label, run), style in zip(runs.items(), styles, strict=False):
        left.plot(*_means(run.losses, min(len(run.losses) // 30 + 1, RECENT)), **style)
        right.plot(run.accuracies[:, 0], 100 * run.accuracies[:, 2], marker="o", markersize=3, label=label, **style)
    left.set(title=str(LOSS_TITLE), ylabel=str(LOSS), ylim=(0, None))
    right.set(title=str(TEST_ACCURACY), ylabel=str(SHARE_RIGHT), ylim=(0, 102))
    lengths = [len(run.losses) for run in runs.values()]
    for ax in (left, right):
        ax.set(xlabel=str(STEP))
        if max(lengths) > 10 * min(lengths):  # or the short run would be squeezed against the axis
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter("{x:,g}")
        ax.grid(alpha=0.3)
    key.axis("off")
    key.legend(*right.get_legend_handles_labels(), loc="center", frameon=False).set_in_layout(False)


def _means(losses: Array, window: int) -> tuple[Array, Array]:
    """The mean of each `window` losses in a row, and the step at its middle."""
    means = np.convolve(losses, np.ones(window) / window, "valid")
    return np.arange(1, len(means) + 1) + window // 2, means


def _losses(ax: Axes, progress: Progress) -> None:
    losses = np.array(progress.losses)
    steps = np.arange(1, len(losses) + 1)
    # Translators: the legend of a curve that has the loss of every batch.
    each_batch = str(say("each batch"))
    if len(losses) < 2 * RECENT:
        ax.plot(steps, losses, ".-", color=BLUE, label=each_batch)
    else:
        ax.plot(steps, losses, color=BLUE, alpha=0.3, label=each_batch)
        # Translators: the legend of a curve of the loss.
        label = counted(RECENT, "mean of {count} batch", "mean of {count} batches")
        ax.plot(*_means(losses, RECENT), color=BLUE, label=str(label))
    ax.set(title=str(LOSS_TITLE), xlabel=str(STEP), ylabel=str(LOSS), ylim=(0, 1.05 * losses.max() or 1))
    ax.locator_params(axis="x", integer=True)


def _accuracies(ax: Axes, progress: Progress, dataset: Dataset) -> None:
    points = progress.curve()
    epochs, curves = points[:, 0] / progress.epoch_length, 100 * points[:, 1:].T
    for label, values, style, colour in zip(dataset.curve_names, curves, ("o-", "s--"), (BLUE, ORANGE), strict=True):
        if len(values):
            label = say("{curve}: {last:.2f}% at epoch {epoch:.1f}", curve=label, last=values[-1], epoch=epochs[-1])
        ax.plot(epochs, values, style, color=colour, markersize=4, label=str(label))
    span = len(progress.losses) / progress.epoch_length
    # Translators: names an axis.
    xlabel = counted(progress.epoch_length, "epoch ({count:,} step each)", "epoch ({count:,} steps each)")
    ax.set(title=str(dataset.accuracy_title), xlabel=str(xlabel), ylabel=str(SHARE_RIGHT))
    ax.set(xlim=(-0.03 * span, 1.03 * span), ylim=(0, 102))
