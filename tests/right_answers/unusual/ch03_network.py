# Style: anything else that the docstrings allow.
import functools

import numpy as np


def takes_lists(function):
    @functools.wraps(function)
    def wrapper(values, **options):
        return function(np.asarray(values, dtype=float), **options)

    return wrapper


step_function = functools.partial(np.less, 0)
identity_function = np.copy


@takes_lists
def sigmoid(a, gain=1):
    return (0.5 + 0.5 * np.tanh(gain * a / 2)).astype(np.float32)


@np.vectorize
def relu(a):
    return (a + abs(a)) / 2


def init_network():
    return {
        "W1": np.arange(1, 7).reshape(3, 2).T / 10,
        "b1": np.arange(1, 4) / 10,
        "W2": np.arange(1, 7).reshape(2, 3).T / 10,
        "b2": np.arange(1, 3) / 10,
        "W3": np.arange(1, 5).reshape(2, 2).T / 10,
        "b3": np.arange(1, 3) / 10,
    }


def forward(weights, signal, last=identity_function):
    for n, activation in enumerate([sigmoid, sigmoid, last], start=1):
        signal = activation(np.einsum("...i,io->...o", signal, weights[f"W{n}"]) + weights[f"b{n}"])
    return signal


@takes_lists
def softmax(scores, *, axis=-1):
    return np.exp(scores - np.logaddexp.reduce(scores, axis=axis, keepdims=True))


predict = functools.partial(forward, last=softmax)


def batch_accuracy(weights, images, labels, size=100):
    batches = np.split(images, range(size, len(images), size))
    answers = np.concatenate([predict(weights, batch).argsort()[:, -1] for batch in batches])
    return np.float32(1 - np.count_nonzero(answers - labels) / len(labels))
