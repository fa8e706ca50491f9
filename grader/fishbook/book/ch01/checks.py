"""Chapter 1: the exercises in order, and their checks."""

from functools import cache, partial
from typing import Any

import numpy as np

from fishbook.authoring import (
    Array,
    Cause,
    Chapter,
    Draw,
    Generator,
    Shared,
    Subject,
    label,
    made_ahead,
    numbers,
    same,
    say,
)

from .images import check_centering, check_inverting, check_scaling

chapter = Chapter()

MANY_CLASSES = 300  # more than np.choose takes, or a uint8 holds


def _transposed(function: Subject, x: Array, *others: Any) -> Any:
    """A transposed array has its numbers in another order in memory, but its rows are still its rows."""
    return {label("result for an array made with .T"): function(Shared(x.T.copy().T), *others)}


squared_difference = chapter.exercise("squared_difference", 1, in_book=False)


@squared_difference.check("each element is squared on its own, in 1-D and 2-D")
def each_element(squared_difference: Subject, rng: Generator) -> Any:
    return {
        label("{axes}-D result", axes=1): squared_difference(numbers(rng, 4), numbers(rng, 4)),
        label("{axes}-D result", axes=2): squared_difference(numbers(rng, 2, 3), numbers(rng, 2, 3)),
    }


@squared_difference.sweep("it is right for any numbers, in arrays of any shape")
def any_arrays(squared_difference: Subject, draw: Draw) -> Array:
    shape = draw.shape(large=130)
    return squared_difference(draw.numbers(*shape, smallest=1e-4), draw.numbers(*shape, smallest=1e-4))


scale_and_shift = chapter.exercise("scale_and_shift", 1, in_book=False)


@scale_and_shift.check("rows are scaled and columns shifted, in a square matrix")
def square_table(scale_and_shift: Subject, rng: Generator) -> Array:
    return scale_and_shift(numbers(rng, 3, 3), numbers(rng, 3), numbers(rng, 3))


@scale_and_shift.check("the matrix may be wider than it is tall")
def wide_table(scale_and_shift: Subject, rng: Generator) -> Array:
    return scale_and_shift(numbers(rng, 2, 4), numbers(rng, 2), numbers(rng, 4))


@scale_and_shift.sweep("it is right for any numbers, in a matrix of any size")
def any_table(scale_and_shift: Subject, draw: Draw) -> Array:
    rows, columns = draw.size(large=130), draw.size()
    return scale_and_shift(draw.numbers(rows, columns), draw.numbers(rows), draw.numbers(columns))


flatten_images = chapter.exercise("flatten_images", 1, in_book=False)


@flatten_images.check("each image becomes one row")
def several_images(flatten_images: Subject, rng: Generator) -> Array:
    return flatten_images(rng.permutation(24).reshape(4, 2, 3))


@flatten_images.check("a set of one image gives one row")
def one_image(flatten_images: Subject, rng: Generator) -> Array:
    return flatten_images(numbers(rng, 1, 5, 2))


@flatten_images.sweep("it is right for any count of images, of any size")
def any_images(flatten_images: Subject, draw: Draw) -> Any:
    images = draw.numbers(*draw.shape(3, 3, large=130))
    if draw.size(2) == 1 and images.size > 1:
        return _transposed(flatten_images, images)
    return flatten_images(images)


pick_per_row = chapter.exercise("pick_per_row", 1, in_book=False)


@pick_per_row.check("one element is picked from each row")
def one_from_each_row(pick_per_row: Subject, rng: Generator) -> Array:
    return pick_per_row(numbers(rng, 3, 4), np.array([2, 0, 1]))


@pick_per_row.check("there may be more rows than columns")
def tall_table(pick_per_row: Subject, rng: Generator) -> Array:
    return pick_per_row(numbers(rng, 5, 2), rng.permutation([0, 1, 1, 0, 1]))


@pick_per_row.sweep("it is right for any scores and labels")
def any_labels(pick_per_row: Subject, draw: Draw) -> Array:
    rows, columns = draw.size(large=130), draw.size(large=12)
    if draw.size(2) == 1 and rows > 1:
        return pick_per_row(draw.numbers(1, MANY_CLASSES), np.array([MANY_CLASSES - 1]))
    return pick_per_row(draw.numbers(rows, columns), draw.labels(rows, columns))


keep_above = chapter.exercise("keep_above", 1, in_book=False)


@keep_above.check("elements above the limit are kept, in order")
def kept_in_order(keep_above: Subject, rng: Generator) -> Array:
    shift = int(rng.integers(1, 5))
    return keep_above(np.array([7.5, -9.0, 2.5, 3.0, 0.5, 7.5, 2.75]) + shift, 2.5 + shift)


@keep_above.check("a 2-D array gives a 1-D result, and the limit may be negative")
def table_and_negative_limit(keep_above: Subject, rng: Generator) -> Array:
    return keep_above(np.array([[-1.0, 4.0, 0.0], [2.0, -3.0, -0.5]]) * rng.integers(1, 4), -2.0)


@keep_above.sweep("it is right for any limit and any array, even if nothing is kept")
def any_limit(keep_above: Subject, draw: Draw) -> Any:
    x, limit = draw.numbers(*draw.shape(large=130)), draw.number()
    # Only an element next to the limit shows whether the limit is taken exactly.
    x.flat[0] = draw.choice(x.flat[0], limit, limit - 1e-7, limit + 1e-7)
    if draw.size(2) == 1 and x.ndim > 1:
        x, limit = np.arange(6.0).reshape(2, 3), 0.5  # so that enough is kept to show the order
        return _transposed(keep_above, x, limit)
    return keep_above(x, limit)


weighted_sums = chapter.exercise("weighted_sums", 1, in_book=False)


@weighted_sums.check("two square matrices give their matrix product")
def square_matrices(weighted_sums: Subject, rng: Generator) -> Array:
    return weighted_sums(numbers(rng, 3, 3), numbers(rng, 3, 3))


@weighted_sums.check("shapes (2, 3) and (3, 4) give shape (2, 4)")
def other_shapes(weighted_sums: Subject, rng: Generator) -> Array:
    return weighted_sums(numbers(rng, 2, 3), numbers(rng, 3, 4))


@weighted_sums.sweep("it is right for any two matrices that fit")
def any_matrices(weighted_sums: Subject, draw: Draw) -> Array:
    samples, inputs, outputs = draw.size(large=130), draw.size(), draw.size()
    return weighted_sums(draw.numbers(samples, inputs, smallest=1e-5), draw.numbers(inputs, outputs, smallest=1e-5))


to_one_hot = chapter.exercise("to_one_hot", 1, in_book=False)


@to_one_hot.check("each row has a 1 in its label's column")
def one_in_each_row(to_one_hot: Subject, rng: Generator) -> Array:
    return to_one_hot(np.append(rng.permutation([0, 1, 2, 1]), 2), 3)


@to_one_hot.check("there is a column for every class, used or not")
def unused_classes(to_one_hot: Subject, rng: Generator) -> Array:
    return to_one_hot(np.append(rng.permutation([0, 3]), 1), 6)


@to_one_hot.sweep("it is right for any count of labels and classes")
def any_classes(to_one_hot: Subject, draw: Draw) -> Array:
    count, classes = draw.size(large=130), draw.size(large=12)
    labels = draw.labels(count, classes)
    if draw.size(2) == 1 and count > 1:
        return to_one_hot(MANY_CLASSES - 1 - labels, MANY_CLASSES)
    return to_one_hot(labels, classes)


@made_ahead
def new_axes() -> Any:
    from matplotlib.figure import Figure

    return Figure().add_subplot()


NOTHING_DRAWN = Cause(
    "nothing-drawn", say("Nothing is drawn on ax. Call the methods of ax: plt draws on another figure.")
)


def _both_curves(seen: dict[str, Any], needs_labels: bool = True) -> Cause | None:
    x, lines = seen["x"], seen["lines"]
    if not len(lines):
        return NOTHING_DRAWN
    curves = {"sin": np.sin(x), "cos": np.cos(x)}
    if not (lines := [line for line in lines if same(line["xs"], x, 1e-5)]):
        return Cause("not-against-x", say("No line is drawn against x. ax.plot takes the xs first, then the ys."))
    for name, ys in curves.items():
        drawn = [line["label"] for line in lines if same(line["ys"], ys, 1e-5)]
        if not drawn:
            return Cause("curve-missing", say("No line shows {name}(x) against x.", name=name))
        if not needs_labels:
            continue
        given = drawn[0]
        if given.startswith("_"):  # what Matplotlib calls a line that was given no label
            return Cause("wrong-label", say('The line of {name}(x) has no label, but should have "{name}".', name=name))
        if given != name:
            message = say(
                'The line of {name}(x) has the label "{label}", but should have "{name}".', name=name, label=given
            )
            return Cause("wrong-label", message)
    return None


def _explained(seen: dict[str, Any]) -> Cause | None:
    if seen["legend"] is None:
        return Cause("no-legend", say("ax has no legend. Labels show only once you ask for one, with round brackets."))
    if len(seen["legend"]) != 2:
        return Cause(
            "empty-legend", say("The legend should name two lines. It lists those labelled before it is made.")
        )
    if seen["is misleading"]:
        return Cause("wrong-legend", say("The legend's names do not match the lines. Give each line its own label."))
    if seen["axes"] != ["x", "y"]:
        across, up = map(str, seen["axes"])
        message = say('The axes are labelled "{across}" and "{up}", not "x" and "y".', across=across, up=up)
        return Cause("wrong-axis-labels", message)
    return None


plot_sin_cos = chapter.exercise("plot_sin_cos", 1, in_book=False, needs=["matplotlib"])


@plot_sin_cos.check("sin and cos are drawn against x, each with its label", rule=_both_curves)
def labelled_curves(plot_sin_cos: Subject, rng: Generator) -> Any:
    return _drawn_on(new_axes(), plot_sin_cos, np.sort(3 * numbers(rng, 9)))


def _drawn_on(ax: Any, plot_sin_cos: Subject, x: Array) -> dict[str, Any]:
    plot_sin_cos(ax, x)
    lines = [{"xs": line.get_xdata(), "ys": line.get_ydata(), "label": _label(ax, line)} for line in ax.lines]
    return {"x": x, "lines": lines}


def _label(ax: Any, line: Any) -> str:
    """A line may get its name in the legend alone, as in ax.legend(["sin", "cos"])."""
    names = _names_in_legend(ax, line)
    return names[0] if line.get_label().startswith("_") and len(names) == 1 else line.get_label()


def _names_in_legend(ax: Any, line: Any) -> list[str]:
    """Those of the entries that look like this line."""

    def look(line: Any) -> Any:
        return str(line.get_color()), line.get_linestyle(), line.get_marker()

    if not (legend := ax.get_legend()):
        return []
    entries = zip(legend.get_lines(), legend.get_texts(), strict=False)
    return [text.get_text() for sample, text in entries if look(sample) == look(line)]


@plot_sin_cos.check("there is a legend, and both axes are labelled", rule=_explained)
def legend_and_axes(plot_sin_cos: Subject, rng: Generator) -> Any:
    ax = new_axes()
    plot_sin_cos(ax, np.linspace(0, 6, 9))
    legend = ax.get_legend()
    texts = [text.get_text() for text in legend.get_texts()] if legend else None
    shown = [(line.get_label(), _names_in_legend(ax, line)) for line in ax.lines if line.get_label() in ("sin", "cos")]
    is_misleading = any(names and label not in names for label, names in shown)
    return {"legend": texts, "is misleading": is_misleading, "axes": [ax.get_xlabel(), ax.get_ylabel()]}


@cache
def _quick_axes() -> Any:
    """New axes and legends are too slow to make for every case."""
    ax = new_axes()
    ax._update_line_limits = lambda line: None  # nothing is shown, and this is a third of the time of a plot
    ax.legend = lambda *_, **__: legend
    legend = type(ax).legend(ax, [], [])
    return ax


@plot_sin_cos.sweep("both curves are right for any x", rule=partial(_both_curves, needs_labels=False), mixtures=0)
def any_x(plot_sin_cos: Subject, draw: Draw) -> Any:
    ax = _quick_axes()
    for line in ax.lines:
        line.remove()
    return _drawn_on(ax, plot_sin_cos, np.sort(draw.numbers(draw.size(large=130), smallest=1e-4, largest=100)))


def _upright(seen: dict[str, Any]) -> Cause | None:
    if not len(seen["images"]):
        return NOTHING_DRAWN
    image, expected = seen["images"][-1], seen["pixels"].reshape(28, 28)
    if image.shape in ((28, 28, 3), (28, 28, 4)):  # the colours are given, so take the channel that varies most
        image = image[..., image.std(axis=(0, 1)).argmax()]
    if image.shape != expected.shape:
        message = say("The image has shape {shape}, but should have (28, 28).", shape=str(image.shape))
        return Cause("wrong-shape", message)
    # Any colours will do, so the brightness may be scaled or inverted.
    if not abs(np.corrcoef(image.ravel(), expected.ravel())[0, 1]) > 0.999:
        return Cause(
            "pixels-out-of-order", say("The digit is mirrored, turned or scrambled. The first 28 are the top row.")
        )
    return None


show_digit = chapter.exercise("show_digit", 1, in_book=False, needs=["matplotlib"])


@show_digit.check("the 784 pixels are shown as 28 rows of 28", rule=_upright)
def upright_image(show_digit: Subject, rng: Generator) -> Any:
    ax, pixels = new_axes(), rng.uniform(-0.5, 1, 784).clip(0)  # a third are blank, as in a digit
    show_digit(ax, pixels)
    return {"pixels": pixels, "images": [_as_seen(ax, image) for image in ax.images]}


def _as_seen(ax: Any, image: Any) -> Array:
    """With the row that is at the top of the screen first. Each of these settings turns the picture over."""
    _, _, bottom, top = image.get_extent()
    turns = [image.origin == "lower", top < bottom, ax.yaxis_inverted()]
    return image.get_array()[:: -1 if sum(map(bool, turns)) % 2 else 1]


scale_image = check_scaling(chapter.extra("scale_image", in_book=False))
invert_image = check_inverting(chapter.extra("invert_image", in_book=False))
center_image = check_centering(chapter.extra("center_image", in_book=False))
