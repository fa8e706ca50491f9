# Style: anything else that the docstrings allow.
from dataclasses import dataclass
from functools import partial

import numpy as np


@dataclass(frozen=True)
class Perceptron:
    w1: float
    w2: float
    b: float

    def __call__(self, left, right):
        return self.w1 * left + self.w2 * right + self.b > 0


def fire(weights, *inputs):
    return np.heaviside(np.dot(weights, [*inputs, 1]), 0)


# Each gate's line passes through a corner of the square, or very near one.
AND = Perceptron(1, 1, -1)
NAND = partial(fire, [-1000, -1, 1001])
OR = Perceptron(1e-9, 5, 0)


def XOR(a, b):
    shared = NAND(a, b)
    return NAND(NAND(a, shared), NAND(shared, b))
