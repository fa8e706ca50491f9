"""The sweep that the two-layer networks of chapters 4 and 5 share."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from fishbook.authoring import Array, Draw, Exercise, Subject, close, label, one_hot, slopes
from fishbook.solutions.ch03_network import softmax

from .guards import with_usual_guard

Activation = Callable[[Array], Array]

# With W1 at 0, all rows have the same probabilities, so a guard against log(0) changes their slopes alike.
# With this b2, rounding them to float16 shows for any x.
SMALLEST_NET = {"W1": np.zeros((1, 1)), "b1": np.ones(1), "W2": np.array([[1.5, -1.5]]), "b2": np.array([0, 99 / 64])}
NEAR_ENOUGH = 2.5e-4  # the largest guard, or weights in float32, move a slope by less than this share


def sweep_network(network: Exercise, activation: Activation) -> None:
    sentence = "every method is right for any sizes, weights and batch"

    @network.sweep(sentence, tolerance=5e-6, floor=1e-6, mixtures=4, shows="params")
    def any_network(Net: Subject, draw: Draw) -> Any:
        rows, inputs, hidden, classes = draw.size(large=131), draw.size(3), draw.size(3), draw.size(3)
        classes = max(classes, 2) if rows == 1 else classes  # so that the smallest case has something to learn
        x = draw.numbers(rows, inputs, smallest=4e-5, largest=100)
        params = _weights(draw, x, hidden, classes, activation)
        a1 = x @ params["W1"] + params["b1"]
        scores = activation(a1) @ params["W2"] + params["b2"]
        draw.assume(np.abs(scores).max() < 300)  # far from where exp overflows
        labels = (scores.argmax(axis=1) + (draw.labels(rows, 3) == 2)) % classes
        t = one_hot(labels, classes)

        net = Net(inputs, hidden, classes, draw.number(negative=False))
        found: dict[str, Any] = {f"{key}.shape": str(np.shape(net.params[key])) for key in params}
        found |= {f"{key}.any()": np.any(net.params[key]) for key in ("W1", "W2")}
        set_params(net, params)
        found |= {"predict": net.predict(x), "loss": with_usual_guard(net.loss(x, t), softmax(scores), labels)}
        ranked = np.sort(scores)
        is_clear = (np.diff(ranked[:, -2:]) > 1e-6).all(axis=1)  # the docstring does not say who wins a tie
        if is_clear.any():
            found["accuracy"] = net.accuracy(x[is_clear], t[is_clear])
        if np.abs(a1).min() > 1e-6:  # at ReLU's kink, either slope will do
            found["gradient"] = net.gradient(x, t)
            # One row with each label in turn: its slopes are steep if the net is sure, and nearly cancel if it is not.
            found[label("{name} of a second batch", name="gradient")] = net.gradient(x[[0] * classes], np.eye(classes))
        found["params"] = {key: net.params[key] for key in params}
        # It is slow, and has a network of its own. So it is left out where only the sizes are special.
        column = x.max(axis=1, keepdims=True)
        if x.size == hidden == 1 or (min(inputs, hidden, classes) > 1 and _is_unusual(column)):
            found["numerical_gradient"] = _numerical_gradient(Net, column, activation)
        return found


def _is_unusual(x: Array) -> bool:
    """Is this batch unlike those of the readable checks: long, all negative, or with a number that is tiny or large?"""
    return len(x) > 10 or bool(x.max() < 0 or np.abs(x).min() < 0.1 or np.abs(x).max() > 10)


def set_params(net: Any, params: dict[str, Array]) -> None:
    for key, known in params.items():
        net.params[key][...] = known  # in place, because its layers hold the same arrays


def _weights(draw: Draw, x: Array, hidden: int, classes: int, activation: Activation) -> dict[str, Array]:
    """They suit the size of x, and float32 holds them exactly."""
    W1 = draw.numbers(x.shape[1], hidden, smallest=1e-4, largest=3, zeros=False) / (np.abs(x).max() or 1)
    b1 = draw.numbers(hidden, smallest=1e-5, largest=3, zeros=False)
    W2 = draw.numbers(hidden, classes, smallest=0.2, largest=200, zeros=False)
    # Of the hidden neurons, the first is near 0 for some rows, the second is far out, and the third hardly matters.
    b1[0] = b1[0] / 10 - x.sum(axis=0) @ W1[:, 0] / len(x)
    b1[1:2] = np.where(b1[1:2] < 0, b1[1:2] - 10, b1[1:2] * 10)
    W2[2:3] /= 10_000
    b2, scores = -activation(x @ W1 + b1).sum(axis=0) @ W2 / len(x), draw.numbers(classes, smallest=1e-5, largest=3)
    if len(x) == 1:  # In a batch, x decides the winner. Of one row the net is nearly sure, so its slopes may be tiny.
        b2 += scores + 11 * np.eye(classes)[0]
    return {key: value.astype(np.float32) for key, value in {"W1": W1, "b1": b1, "W2": W2, "b2": b2}.items()}


def _numerical_gradient(Net: Subject, x: Array, activation: Activation) -> Any:
    """It is slow, so it gets the smallest network. A slope that is near enough becomes the exact one."""
    set_params(net := Net(1, 1, 2), SMALLEST_NET)
    grads = net.numerical_gradient(x, one_hot(np.zeros(len(x), int), 2))
    exact = _smallest_net_gradient(activation)
    sizes = np.abs(x)
    leeway = {key: NEAR_ENOUGH * np.abs(grad).max() for key, grad in exact.items()}
    leeway["W1"] *= (sizes + sizes**3 / 100).mean()  # a large x magnifies the step h, which may be up to 1e-3
    exact = exact | {"W1": exact["W1"] * x.mean()}
    return {key: grad if close(grads[key], grad, 0, floor=leeway[key]) else grads[key] for key, grad in exact.items()}


@cache
def _smallest_net_gradient(activation: Activation) -> dict[str, Array]:
    """For x = 1 and class 0."""
    W1, b1, W2, b2 = (param.copy() for param in SMALLEST_NET.values())

    def loss() -> float:
        return -np.log(softmax(activation(W1[0] + b1) @ W2 + b2)[0])

    return {key: slopes(loss, param) for key, param in zip(SMALLEST_NET, (W1, b1, W2, b2), strict=True)}
