"""Training with an optimizer: the end-to-end items of chapters 6 and 7."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from fishbook.authoring import Array, EndToEnd, Generator, say

from . import digits

TRAINING_IMAGES = 60_000


class Stage(NamedTuple):
    steps: int
    batch_size: int
    rate: float


class Recipe(NamedTuple):
    """End with a gentle stage: at a high rate, one unlucky last batch can cost several points of accuracy."""

    network: Callable[[Any], Any]  # the learner's parts -> a new network
    stages: Sequence[Stage]
    flatten: bool = True

    def train(self, own: Any, network: Any, rng: Generator) -> None:
        for steps, batch_size, rate in self.stages:
            optimizer = own.Adam(rate)  # a new one, since nothing says under which name it keeps its rate
            for rows in batches(rng, steps, batch_size):
                optimizer.update(network.params, network.gradient(*digits.training_digits(rows, self.flatten)))

    def answers(self, own: Any, rng: Generator) -> Array:
        self.train(own, network := self.network(own), rng)
        return digits.answers(network.predict, self.flatten, batch_size=100)


def batches(rng: Generator, steps: int, batch_size: int, images: int = TRAINING_IMAGES) -> Iterator[Array]:
    """The rows of each step's batch. Every epoch goes through the images in a new order."""
    for step in range(steps):
        if (start := step % (images // batch_size) * batch_size) == 0:
            order = rng.permutation(images)
        yield order[start : start + batch_size]


def check_recipes(item: EndToEnd, quick: tuple[Recipe, float], full: tuple[Recipe, float]) -> None:
    """Each recipe comes with the accuracy that it must reach."""
    (quick_recipe, quick_share), (full_recipe, full_share) = quick, full
    briefly = say("after a moment's training, it reads {share:g}% of the test digits", share=100 * quick_share)
    in_full = say("after a full training, it reads {share:g}% of the test digits", share=100 * full_share)
    item.check(briefly, id="quick", rule=digits.reaches(quick_share))(quick_recipe.answers)
    item.full_check(in_full, id="full", rule=digits.reaches(full_share))(full_recipe.answers)
