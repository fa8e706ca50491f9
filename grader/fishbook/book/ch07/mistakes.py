"""Chapter 7: what beginners get wrong."""

from . import layer_mistakes, network_mistakes
from .checks import col2im, im2col

__all__ = ["layer_mistakes", "network_mistakes"]

NO_PLUS_ONE = "The last row and column of windows are missing. n steps make n + 1 places."
ROUNDS_UP = "A window that sticks out is counted. Round down, with //."
NO_STRIDE = "The windows are counted with the stride, but move by one pixel. Where does window i start?"
WINDOW = "top : top + filter_h, left : left + filter_w"

slip, FLAT, PADS = im2col.slip, "windows.reshape(-1, C * filter_h * filter_w)", "(pad, pad), (pad, pad)"
for name, message, axes in [
    (
        "channels-last",
        "Within a row, the channels alternate. All of channel 0's window should come first.",
        "0, 1, 2, 4, 5, 3",
    ),
    ("window-by-columns", "Each window is read column by column. Read it row by row.", "0, 1, 2, 3, 5, 4"),
    ("places-by-columns", "The window moves down first. It should move across first.", "0, 2, 1, 3, 4, 5"),
    ("images-alternate", "The rows of the images alternate. All of image 0's should come first.", "1, 2, 0, 3, 4, 5"),
    (
        "channels-in-rows",
        "A row holds several windows of one channel, not one window of all channels.",
        "0, 3, 1, 2, 4, 5",
    ),
    (
        "no-transpose",
        "The order is (N, C, filter_h, filter_w, out_h, out_w). reshape cannot move axes: transpose first.",
        "0, 3, 4, 5, 1, 2",
    ),
]:
    slip(name, message, ("windows.reshape", f"windows.transpose({axes}).reshape"))
slip("not-flattened", "The result still has six axes. Reshape it to one row for each window.", (FLAT, "windows"))
slip(
    "row-per-image",
    "There is one row for each image. There should be one for each window.",
    (FLAT, "windows.reshape(N, -1)"),
)
slip("row-per-channel", "Each channel's window has a row of its own. A row holds all channels.", ("-1, C * ", "-1, "))
slip("windows-as-columns", "Each window is a column. Here each window is a row.", (FLAT, f"{FLAT}.T"))
slip("no-plus-one", NO_PLUS_ONE, (" + 1, stride", ", stride"))
slip("rounds-up", ROUNDS_UP, (" + 1, stride", " + stride, stride"))
slip("moves-by-one", NO_STRIDE, (WINDOW, "i : i + filter_h, j : j + filter_w"))
slip("ignores-stride", "The stride is not used: the window moves one pixel at a time.", (", stride)", ")"))
slip("ignores-pad", "pad is not used: no zeros are added.", (PADS, "(0, 0), (0, 0)"))
slip(
    "pad-counted-once",
    "The padding below and to the right is missing. Is it added, and counted twice in out_h and out_w?",
    (PADS, "(pad, 0), (pad, 0)"),
)
slip(
    "pads-one-side",
    "Zeros are added only below and to the right. All four sides need them.",
    (PADS, "(0, pad), (0, pad)"),
)
slip("pads-height-only", "Zeros are added above and below, but not left and right.", (PADS, "(pad, pad), (0, 0)"))
slip(
    "pads-every-axis", "The image and channel axes are padded too. Pad only height and width.", ("(0, 0)", "(pad, pad)")
)
slip("pads-with-edges", "The padding repeats the edge pixels. It should be zeros.", (f"{PADS}]", f'{PADS}], "edge"'))
slip(
    "pad-not-counted",
    "The image is padded, but out_h and out_w do not count the padding.",
    ("- filter_", "- 2 * pad - filter_"),
)
slip(
    "filter-sides-swapped",
    "filter_h and filter_w have changed places.",
    ("    padded = ", "    filter_h, filter_w = filter_w, filter_h\n    padded = "),
)
slip(
    "square-image",
    "The height is used for the width too. The images need not be square.",
    ("0, padded_w", "0, padded_h"),
)
slip(
    "width-from-filter-height",
    "out_w is worked out from the filter's height, not its width.",
    ("padded_w - filter_w", "padded_w - filter_h"),
)
slip("first-image-only", "Every image gives the windows of the first.", ("= padded[:, :,", "= padded[:1, :,"))
slip("first-channel-only", "Every channel gives the windows of the first.", ("= padded[:, :,", "= padded[:, :1,"))
slip(
    "integers",
    "The result has lost its decimals. Is it stored in an array of integers?",
    ("C, filter_h, filter_w))", "C, filter_h, filter_w), int)"),
)

slip, CUT, CROP = col2im.slip, "N, len(tops), len(lefts), C, filter_h, filter_w)", "pad : pad + H, pad : pad + W"
slip("overwrites", "Where windows overlap, the last one wins. They should add up: is it = for +=?", ("] += ", "] = "))
slip(
    "overwrites",
    "Where windows overlap, only one of them counts. They should add up: is it = for +=?",
    ("] += ", "] = "),
    *[(f"enumerate({sides})", f"[*enumerate({sides})][::-1]") for sides in ("tops", "lefts")],
)
slip(
    "averages",
    "Where windows overlap, they are averaged. This is a gradient, so they add up.",
    ("] += windows[:, i, j]", f"] += windows[:, i, j]\n            counts[:, :, {WINDOW}] += 1"),
    ("    tops = ", "    counts = padded.copy()\n    tops = "),
    ("return padded", "return (padded / np.maximum(counts, 1))"),
)
for name, message, sizes, axes in [
    (
        "no-transpose",
        "col is cut as (N, C, filter_h, filter_w, out_h, out_w). Reshape it in the order that it has, then transpose.",
        "N, C, filter_h, filter_w, len(tops), len(lefts)",
        "0, 4, 5, 1, 2, 3",
    ),
    (
        "channels-last",
        "A row is read as if its channels alternated. All of channel 0's window comes first.",
        "N, len(tops), len(lefts), filter_h, filter_w, C",
        "0, 1, 2, 5, 3, 4",
    ),
    (
        "window-by-columns",
        "Each window is filled column by column. Fill it row by row.",
        "N, len(tops), len(lefts), C, filter_w, filter_h",
        "0, 1, 2, 3, 5, 4",
    ),
    (
        "places-by-columns",
        "The rows are placed downwards first. They go across first.",
        "N, len(lefts), len(tops), C, filter_h, filter_w",
        "0, 2, 1, 3, 4, 5",
    ),
    (
        "images-alternate",
        "The rows are dealt to the images in turn. All of image 0's come first.",
        "len(tops), len(lefts), N, C, filter_h, filter_w",
        "2, 0, 1, 3, 4, 5",
    ),
]:
    slip(name, message, (CUT, f"{sizes}).transpose({axes})"))
slip("no-plus-one", NO_PLUS_ONE, (" + 1, stride", ", stride"))
slip("rounds-up", ROUNDS_UP, (" + 1, stride", " + stride, stride"))
slip("moves-by-one", NO_STRIDE, (WINDOW, "i : i + filter_h, j : j + filter_w"))
slip("keeps-padding", "The result still has its padding. Cut it off.", (CROP, ":, :"))
slip("crops-from-corner", "The result is cut from the padded corner. The image starts pad pixels in.", (CROP, ":H, :W"))
slip("crops-one-side", "The padding is cut off before the image, but not after it.", (CROP, "pad:, pad:"))
slip("minus-zero", "With pad = 0 nothing is left, because pad:-pad is then 0:0.", (CROP, "pad:-pad, pad:-pad"))
slip("pad-not-counted", "out_h and out_w do not count the padding.", ("2 * pad - ", "0 - "))
slip("starts-from-ones", "Every pixel is 1 too large. Start from zeros.", ("np.zeros", "np.ones"))
slip(
    "integers",
    "The sums are kept in an array of integers, which cannot hold decimals.",
    ("W + 2 * pad))", "W + 2 * pad), int)"),
)
