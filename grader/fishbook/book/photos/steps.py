"""The steps in their order. `own` has the three extras of chapter 1."""

from typing import Any

import numpy as np

from fishbook.authoring import Array, FishbookError, Prepared, Step, say

from . import digit, paper


def prepare(own: Any, rgba: Array) -> Prepared:
    if min(rgba.shape[:2]) < digit.SMALLEST:
        raise FishbookError(say("This image is too small or too narrow to hold a digit."))
    colours = paper.flattened(rgba)
    grey = _by(own.scale_image, paper.in_grey(colours).clip(0, 255))
    is_dark_ink = not paper.has_light_ink(grey)
    light_on_dark = _by(own.invert_image, grey) if is_dark_ink else grey
    ink = paper.ink_of(light_on_dark, is_dark_ink)
    mark = digit.cut_out(ink) if ink.any() else None
    if mark is None or not digit.could_be_one(mark):
        raise FishbookError(say("No digit was found: the image looks blank. Write larger, with a dark pen."))
    centred = _by(own.center_image, digit.framed(digit.with_usual_stroke(mark.image)))
    steps = [
        # Translators: this and the next five are the titles of small pictures, from a photo to MNIST's form.
        Step(say("your image"), colours / 255),
        Step(say("grey, from 0 to 1"), grey),
        Step(say("light on dark"), light_on_dark),
        Step(say("only the ink"), ink),
        Step(say("cut out"), mark.image),
        Step(say("28 by 28, centred"), centred),
    ]
    height, width = mark.image.shape
    if mark.has_more or width > 1.5 * height:
        return Prepared(steps, [say("This may not be a single upright digit. If so, crop or turn the image.")])
    return Prepared(steps)


def _by(exercise: Any, image: Array) -> Array:
    """An answer is promised ordinary floats, and may change the array that it is given."""
    return np.array(exercise(image.astype(float)), np.float32)
