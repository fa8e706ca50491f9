# Style: everyday NumPy, changing inputs in place where that is not forbidden.
import numpy as np


def AND(x1, x2):
    total = np.sum(np.array([0.6, 0.6]) * np.array([x1, x2])) - 0.9
    return 1 if total > 0 else 0


def NAND(x1, x2):
    total = np.dot([-0.6, -0.6], [x1, x2]) + 0.9
    return 0 if total <= 0 else 1


def OR(x1, x2):
    w1, w2, threshold = 0.6, 0.6, 0.3
    return int(w1 * x1 + w2 * x2 > threshold)


def XOR(x1, x2):
    return AND(OR(x1, x2), NAND(x1, x2))
