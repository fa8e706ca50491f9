"""Cut the digit out of the ink, and give it the size and the stroke of MNIST's digits."""

from typing import NamedTuple

import numpy as np

from fishbook.authoring import Array

from .filters import fitted, pieces, shrunk, spread, steepness
from .strokes import BOX, FRAME

IS_INK = 0.35  # of the strongest ink
CELLS = 150  # along the longer side. Marks are told apart on this grid, which is quick, and bridges small gaps
SMALLEST = 6  # pixels
SHARP_ENOUGH = 0.35  # how much the ink changes from one pixel to the next, at the size of MNIST
CRISP = 0.45  # likewise. So sharp a mark is ink, even if it lies in a shadow
CLEAN = 0.1  # the paper beside a stroke has at most this share of its ink
LARGE = 120  # the side at which strokes are measured and changed
THINNEST, USUAL, THICKEST = 0.105, 0.125, 0.22  # a stroke's width, as a share of the digit's size


class Mark(NamedTuple):
    image: Array
    has_more: bool  # much else was left out
    fades: bool  # it runs on faintly beyond where it was cut, as a shadow does


def cut_out(ink: Array) -> Mark:
    """The largest mark, with the strokes that belong to it."""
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
    strokes = digit > 0.25
    return Mark(digit[_box(strokes)], bool(has_more), _ink_beside(strokes, ink) > CLEAN * level)


def _ink_beside(strokes: Array, ink: Array) -> float:
    """The mean in a band around them, which starts a little way off, since a stroke's own edge may be blurred."""
    reach = max(2, max(strokes[_box(strokes)].shape) // 10)
    band = spread(strokes, reach) & ~spread(strokes, reach // 2)
    return float(ink[band].mean()) if band.any() else 0.0


def could_be_one(mark: Mark) -> bool:
    """Not a speck, the end of a ruled line, or a shadow, which has no sharp edge."""
    if len(mark.image) < max(SMALLEST, mark.image.shape[1] / 5):
        return False
    if mark.fades:  # the cut itself has given it an edge
        return _sharpness(mark.image) > CRISP
    return _stroke_width(mark.image) < THICKEST / 2 or _sharpness(mark.image) > SHARP_ENOUGH


def _sharpness(image: Array) -> float:
    small = np.pad(fitted(image, BOX), 1)
    return float(np.quantile(steepness(small / small.max())[small > 0.1 * small.max()], 0.8))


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
