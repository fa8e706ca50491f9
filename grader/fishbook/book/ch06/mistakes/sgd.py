"""What goes wrong in SGD."""

from typing import Any

from ..checks import SGD
from .any_optimizer import Arrays, add_optimizer_mistakes

add_optimizer_mistakes(SGD, default_lr=0.01)
SGD.edit("ignores-gradient", "The step is made of the parameter, not of its gradient.", "* grads", "* params")


@SGD.mistake("The gradient is divided by lr, but should be multiplied.", method="update")
def divides_by_lr(self: Any, params: Arrays, grads: Arrays) -> None:
    for key in params:
        params[key] -= grads[key] / self.lr
