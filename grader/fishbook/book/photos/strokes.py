"""From the strokes of a mouse or a finger to MNIST's form, with NumPy alone."""

from collections.abc import Sequence

import numpy as np

from fishbook.authoring import Array

BOX, FRAME = 20, 28  # MNIST's digits fit a box of 20 by 20 pixels, in an image of 28 by 28
PEN = 2.6  # how wide a stroke is, in those pixels
DABS_PER_PIXEL = 3  # a stroke is made of round dabs of the pen, which lie so close that they run together


def framed(strokes: Sequence[Array]) -> Array:
    """The drawing is fitted into the box first and inked afterwards, so its size makes no difference."""
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (BOX - PEN) / ((high - low).max() or 1)
    dabs = np.concatenate([_dabs((stroke - (low + high) / 2) * scale) for stroke in strokes])
    x, y = np.unique(np.rint(dabs * 2 * DABS_PER_PIXEL), axis=0).T / (2 * DABS_PER_PIXEL)  # a scribble has many alike
    middles = np.arange(FRAME) - (FRAME - 1) / 2  # of the pixels, measured from the middle of the image
    across, down = (middles[:, None] - x) ** 2, (middles[:, None] - y) ** 2
    distances = np.sqrt([(row + across).min(axis=1) for row in down])  # from each pixel to the nearest dab
    image: Array = (PEN / 2 + 0.5 - distances).clip(0, 1)  # a pixel that the edge runs through is grey
    return image


def _dabs(stroke: Array) -> Array:
    """Points at even steps along it. A quick hand leaves long gaps between its own."""
    way = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())  # how far the pen has gone at each point
    steps = np.linspace(0, way[-1], int(way[-1] * DABS_PER_PIXEL) + 2)
    return np.column_stack([np.interp(steps, way, axis) for axis in stroke.T])
