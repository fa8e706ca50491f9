"""Chapter 3: the exercises in order, and their checks."""

from functools import cache
from typing import Any

import numpy as np

from fishbook.authoring import RESULT, Array, Chapter, Draw, Exercise, Generator, Subject, drawn_once, label, numbers

from .reading import add_reading

chapter = Chapter()


def elementwise(exercise: Exercise, largest: float = 1e6, smallest: float = 1e-9) -> Exercise:
    @exercise.check("each element of a 1-D array is right")
    def vector(function: Subject, rng: Generator) -> Array:
        return function(np.array([-12.0, -0.001, 0.0, 0.001, 12.0, *numbers(rng, 4)]))

    @exercise.check("the array may have any shape")
    def any_shape(function: Subject, rng: Generator) -> Any:
        return {
            label("{axes}-D result", axes=2): function(numbers(rng, 2, 3)),
            label("{axes}-D result", axes=3): function(numbers(rng, 2, 1, 4)),
        }

    @exercise.sweep("it is right for any numbers, in an array of any shape")
    def any_array(function: Subject, draw: Draw) -> Array:
        return function(draw.numbers(*draw.shape(1, 4, large=130), smallest=smallest, largest=largest))

    message = "A 1-D array works, but a 2-D array does not. NumPy can treat every element at once, with no loop."
    exercise.gap("one-dimension-only", message, passes=[vector], fails=any_shape)
    return exercise


step_function = elementwise(chapter.exercise("step_function", 1), smallest=1e-20)


@step_function.note("A plain number, as in step_function(3.0), does not work. Only arrays do.")
def plain_number(step_function: Subject, rng: Generator) -> Any:
    return [step_function(3.0), step_function(-2)]


sigmoid = elementwise(chapter.exercise("sigmoid", 1), largest=30)  # further out is for a note


@sigmoid.makes_oracle
def for_any_numbers(reference: Subject) -> Subject:
    def sigmoid(x: Any) -> Array:
        # Below -709, exp(-x) overflows to inf. Then 1 / inf is 0, which is the right answer.
        with np.errstate(over="ignore"):
            return reference(np.asarray(x, dtype=float))  # raw pixels are unsigned integers, which have no minus

    return sigmoid


@sigmoid.note("sigmoid(-1000) should be 0 and sigmoid(1000) should be 1. Yours breaks down that far out.")
def far_out(sigmoid: Subject, rng: Generator) -> Array:
    return sigmoid(np.array([-1000.0, 1000.0]))


@sigmoid.note(
    "Raw pixels (uint8) give wrong values, since they cannot be negated. Convert them to floats first.", tolerance=1e-2
)
def raw_pixels(sigmoid: Subject, rng: Generator) -> Array:
    return sigmoid(np.array([0, 1, 3], dtype=np.uint8))


relu = elementwise(chapter.exercise("relu", 1))
identity_function = elementwise(chapter.exercise("identity_function", 1))


@drawn_once
def random_network(rng: Generator, sizes: tuple[int, ...] = (4, 5, 2, 3)) -> dict[str, Array]:
    network = {}
    for layer in (1, 2, 3):
        network[f"W{layer}"] = numbers(rng, sizes[layer - 1], sizes[layer])
        network[f"b{layer}"] = numbers(rng, sizes[layer])
    return network


def drawn_network(draw: Draw, inputs: int) -> dict[str, Array]:
    """Its hidden layers may saturate, but stay far from where exp overflows."""
    sizes, network = [inputs, draw.size(), draw.size(), draw.size()], {}
    for layer, largest in ((1, 0.2), (2, 3), (3, 40)):
        network[f"W{layer}"] = draw.numbers(sizes[layer - 1], sizes[layer], largest=largest)
        network[f"b{layer}"] = draw.numbers(sizes[layer], largest=max(largest, 3))
    if draw.choice(False, True):  # a neuron that is nearly off still counts
        network["b1"][0] = network["b2"][0] = -10
    return dict(sorted(network.items()))  # in another order than init_network's


forward = chapter.exercise("forward", 2)


@forward.check("the given network turns [1.0, 0.5] into [0.3168, 0.6963]")
def given_network(forward: Subject, rng: Generator) -> Array:
    return forward(chapter.reference.init_network(), np.array([1.0, 0.5]))


@forward.check("networks with other weights and sizes work too")
def other_network(forward: Subject, rng: Generator) -> Array:
    return forward(random_network(rng), numbers(rng, 4))


@forward.sweep("it is right for layers of any size, and any numbers", floor=1e-9)
def any_network(forward: Subject, draw: Draw) -> Array:
    inputs = draw.size(large=130)
    return forward(drawn_network(draw, inputs), draw.numbers(inputs, largest=40))


softmax = chapter.exercise("softmax", 3)


@softmax.check("one sample's scores become probabilities")
def one_sample(softmax: Subject, rng: Generator) -> Array:
    return softmax(numbers(rng, 4))


@softmax.check("each row of a batch sums to 1")
def batch(softmax: Subject, rng: Generator) -> Any:
    # A square batch lets a wrong axis run to a result that can be recognised. The other shape is the real test.
    shapes = {RESULT: (3, 3), label("result for 3 rows of 4"): (3, 4), label("result for a batch of 1"): (1, 4)}
    return {key: softmax(numbers(rng, *shape)) for key, shape in shapes.items()}


@softmax.check("very large and very negative scores work")
def extreme(softmax: Subject, rng: Generator) -> Any:
    cases = {
        label("result for large scores"): [1010, 1000, 990],
        label("result for negative scores"): -1000 + numbers(rng, 3),
        label("result for mixed scores"): [-1010.0, 1000.0, 1001.0, -990.0],
    }
    return {key: softmax(np.array(scores)) for key, scores in cases.items()}


@softmax.check("rows of a batch may be far apart")
def far_apart(softmax: Subject, rng: Generator) -> Array:
    return softmax(numbers(rng, 3, 4) + [[1000], [0], [-1000]])


@softmax.sweep("it is right for any scores, alone or in a batch", tolerance=2e-7)
def any_scores(softmax: Subject, draw: Draw) -> Array:
    batch_size, classes = draw.size(large=130), draw.size(5, large=12)
    return softmax(draw.numbers(*draw.choice([classes], [batch_size, classes])))


predict = chapter.exercise("predict", 2)


@predict.check("one image gives the probability of each class")
def one_image(predict: Subject, rng: Generator) -> Array:
    return predict(random_network(rng), numbers(rng, 4))


@predict.check("a batch gives one row for each image")
def several_images(predict: Subject, rng: Generator) -> Array:
    return predict(random_network(rng, (2, 4, 6, 3)), numbers(rng, 5, 2))


@predict.sweep("it is right for layers of any size, and for one image or a batch")
def any_images(predict: Subject, draw: Draw) -> Array:
    batch_size, inputs = draw.size(large=130), draw.size()
    return predict(drawn_network(draw, inputs), draw.numbers(*draw.choice([inputs], [batch_size, inputs]), largest=40))


@predict.note("Scores as large as 1000 overflow. Your softmax can take them.")
def large_scores(predict: Subject, rng: Generator) -> Array:
    network = random_network(rng)
    return predict(network | {"b3": network["b3"] + 1000}, numbers(rng, 4))


@drawn_once
def labelled(rng: Generator, is_right: tuple[int, ...]) -> tuple[dict[str, Array], Array, Array]:
    """A network, images, and labels that it gets right just where `is_right` says."""
    network, x = random_network(rng, (4, 6, 5, 3)), numbers(rng, len(is_right), 4)
    network["b3"] -= chapter.reference.forward(network, x).mean(axis=0)  # so that no class always wins
    ranking = chapter.reference.predict(network, x).argsort(axis=1)
    return network, x, np.where(is_right, ranking[:, -1], ranking[:, -2])


batch_accuracy = chapter.exercise("batch_accuracy", 2, in_book=False)


@batch_accuracy.check("the share of right answers is counted over all batches")
def whole_batches(batch_accuracy: Subject, rng: Generator) -> Any:
    network, x, t = labelled(rng, (1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 1, 1))
    return {
        label("accuracy in batches of {size}", size=size): batch_accuracy(network, x[:count], t[:count], size)
        for size, count in ((4, 24), (12, 24), (1, 8))
    }


@batch_accuracy.check("a short last batch counts like the others")
def short_batch(batch_accuracy: Subject, rng: Generator) -> float:
    return batch_accuracy(*labelled(rng, (1, 0, 1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1)), 5)


@cache
def _undecided_at_zero() -> dict[str, Array]:
    """A network whose answer turns on x, however small that is."""
    network = random_network(np.random.default_rng(0), (4, 6, 5, 3))
    network["b3"] -= chapter.reference.forward(network, np.zeros(4))
    return network


@batch_accuracy.sweep("it is right for any count of images and any batch size")
def any_batches(batch_accuracy: Subject, draw: Draw) -> float:
    count, batch_size = draw.size(7, large=131), draw.size(8, large=100)
    network, x = _undecided_at_zero(), draw.numbers(count, 4, smallest=1e-4, largest=100)
    scores = chapter.reference.forward(network, x)
    draw.assume((np.diff(np.sort(scores)) > 1e-9).all())  # the docstring does not say who wins a tie
    is_missed = draw.labels(count, 3) == 2
    return batch_accuracy(network, x, (scores.argmax(axis=1) + is_missed) % 3, batch_size)


mnist = add_reading(chapter)
