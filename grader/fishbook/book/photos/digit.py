"""Cut the digit out of the ink, and give it the size and the stroke of MNIST's digits."""

import numpy as np

from fishbook.authoring import Array

from .filters import fitted, pieces, shrunk, spread, steepness
from .strokes import BOX, FRAME

IS_INK = 0.35  # of the strongest ink
CELLS = 150  # along the longer side. Marks are told apart on this grid, which is quick, and bridges small gaps
SMALLEST = 6  # pixels
SHARP_ENOUGH = 0.35  # how much the ink changes from one pixel to the next, at the size of MNIST
LARGE = 120  # the side at which strokes are measured and changed
THINNEST, USUAL, THICKEST = 0.105, 0.125, 0.22  # a stroke's width, as a share of the digit's size


def cut_out(ink: Array) -> tuple[Array, bool]:
    """The largest mark with the strokes that belong to it, and whether much else was left out."""
    cell = -(-max(ink.shape) // CELLS)
    strong = np.pad(ink * (ink > IS_INK), [(0, -length % cell) for length in ink.shape])
    amounts = strong.reshape(len(strong) // cell, cell, -1, cell).sum(axis=(1, 3))
    labels = pieces(amounts > 0)
    weights = np.bincount(labels.ravel(), amounts.ravel())
    at_the_edge = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
    if cell > 1:
        weights[at_the_edge] /= 10  # most likely the desk, a finger or the paper's edge
    chosen = labels == weights.argmax()
    for _ in range(3):  # the bar of a 5 is often a stroke of its own
        near = np.unique(labels[spread(chosen, max(chosen[_box(chosen)].shape) // 3 + 1)])
        chosen |= np.isin(labels, near[weights[near] > 0.04 * weights.max()])
    has_more = weights[np.unique(labels[~chosen])].max(initial=0) > 0.5 * weights.max()
    mask = spread(chosen.repeat(cell, axis=0).repeat(cell, axis=1), 1)[: len(ink), : ink.shape[1]]
    digit = ink * mask
    level = np.quantile(digit[digit > IS_INK], 0.7)
    digit = ((digit / level - 0.15) / 0.85).clip(0, 1)
    return digit[_box(digit > 0.25)], bool(has_more)


def could_be_one(mark: Array) -> bool:
    """Not a speck, the end of a ruled line, or a shadow, which has no sharp edge."""
    if len(mark) < max(SMALLEST, mark.shape[1] / 5):
        return False
    if _stroke_width(mark) < THICKEST / 2:
        return True
    small = np.pad(fitted(mark, BOX), 1)
    return bool(np.quantile(steepness(small / small.max())[small > 0.1 * small.max()], 0.8) > SHARP_ENOUGH)


def _box(mask: Array) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def with_usual_stroke(digit: Array) -> Array:
    """A ballpoint's line would all but vanish at 28 by 28 pixels."""
    if (reach := max(digit.shape) // (2 * LARGE)) and _stroke_width(digit) < 0.03:
        digit = spread(np.pad(digit, reach), reach)
    large = np.pad(fitted(digit, LARGE), LARGE // 8)
    large = (large / np.quantile(large[large > large.max() / 3], 0.7)).clip(0, 1)
    width = _stroke_width(large)
    if width < THINNEST:
        large = _thickened(large, round((USUAL - width) * LARGE / 2))
    elif width > THICKEST:
        thinner = shrunk(large, round((width - THICKEST) * LARGE / 2))
        large = thinner if thinner.max() > 0.5 else large
    return large[_box(large > 0.25)]


def _stroke_width(digit: Array) -> float:
    """A long stroke's area is its width times half of its outline."""
    mask = np.pad(digit > 0.5, 2)
    return float(2 * digit.sum() / steepness(np.pad(digit, 2)).sum() / max(mask[_box(mask)].shape))


def _thickened(image: Array, reach: int) -> Array:
    """As with a round pen: squares and crosses in turn add up to an octagon."""
    for turn in range(reach):
        moved = [np.roll(image, step, axis) for step in (-1, 1) for axis in (0, 1)]
        image = spread(image, 1) if turn % 2 else np.max([image, *moved], axis=0)
    return image


def framed(digit: Array) -> Array:
    small = fitted(digit, BOX).clip(0, 1)
    spare = [FRAME - length for length in small.shape]
    return np.pad(small / small.max(), [(room // 2, room - room // 2) for room in spare]).astype(float)
