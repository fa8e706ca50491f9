"""Mistakes in drawing. The checks' rules name most faults themselves, and every entry here costs a new figure."""

from typing import Any

import numpy as np

from fishbook.authoring import Array

from ..checks import plot_sin_cos, show_digit


@plot_sin_cos.mistake("The sine is labelled cos, and the cosine sin.")
def labels_swapped(ax: Any, x: Array) -> None:
    ax.plot(x, np.cos(x), label="sin")
    ax.plot(x, np.sin(x), label="cos")
    ax.set(xlabel="x", ylabel="y")
    ax.legend()


@plot_sin_cos.mistake("The lines are drawn against 0, 1, 2, ... because ax.plot was given no xs.")
def no_xs(ax: Any, x: Array) -> None:
    ax.plot(np.sin(x), label="sin")
    ax.plot(np.cos(x), label="cos")
    ax.set(xlabel="x", ylabel="y")
    ax.legend()


@show_digit.mistake("The digit is mirrored on its diagonal. The first 28 pixels are a row.")
def by_columns(ax: Any, pixels: Array) -> None:
    ax.imshow(pixels.reshape(28, 28).T)


@show_digit.mistake("The pixels are shown as one long row, not as a square.")
def one_row(ax: Any, pixels: Array) -> None:
    ax.imshow(pixels.reshape(1, 784))
