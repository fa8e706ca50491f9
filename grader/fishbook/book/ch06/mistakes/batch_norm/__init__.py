"""What goes wrong in BatchNormalization."""

# isort: off
from . import forward, running_values, backward  # in this order, since the first mistake that matches is named

# isort: on
from fishbook.authoring import Array

from ....network_mistakes import add_parameter_mistakes
from ...checks import BatchNormalization
from .steps import InSteps

__all__ = ["backward", "forward", "running_values"]

add_parameter_mistakes(BatchNormalization, "gamma", "beta")


@BatchNormalization.mistake("forward writes into x itself, which belongs to the caller. -= changes it.")
class ChangesItsInput(InSteps):
    def normalize(self, x: Array, mean: Array) -> Array:
        x -= mean
        return x / self.std
