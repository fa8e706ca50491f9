# Style: anything else that the docstrings allow.
import operator
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce

import numpy as np
from ch03_network import sigmoid, softmax
from ch04_learning import Classifier, sigmoid_grad


class MulLayer:
    __slots__ = ("slopes",)

    def forward(self, *factors):
        self.slopes = factors[::-1]
        return operator.mul(*factors)

    def backward(self, upstream):
        return [upstream * slope for slope in self.slopes]


class AddLayer:
    forward = staticmethod(operator.add)

    @classmethod
    def backward(cls, upstream):
        return [upstream] * 2


def shopping(*inputs):
    fruits, adder, taxer = [MulLayer(), MulLayer()], AddLayer(), MulLayer()
    costs = map(MulLayer.forward, fruits, inputs[0:4:2], inputs[1:4:2])
    total = taxer.forward(inputs[4], adder.forward(*costs))
    d_tax, d_sum = taxer.backward(1)
    return [total, sum(map(MulLayer.backward, fruits, adder.backward(d_sum)), []) + [d_tax]]


def elementwise(function, slope):
    class Layer:
        def forward(self, signal):
            self.__slope = slope(signal)
            return function(signal)

        def backward(self, upstream):
            return upstream * self.__slope

    return Layer


Relu = elementwise(lambda a: a.clip(min=0), lambda a: a >= 0)
Sigmoid = elementwise(sigmoid, sigmoid_grad)


class Module(ABC):
    @abstractmethod
    def __call__(self, *inputs): ...

    def forward(self, *inputs):
        self.inputs = inputs
        return self(*inputs)


@dataclass
class Affine(Module):
    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, signal):
        return signal @ self.weights + self.bias

    def backward(self, upstream):
        self.upstream = upstream.copy()
        return np.inner(upstream, self.weights)

    @property
    def dW(self):
        return (self.upstream.T @ self.inputs[0]).T

    @property
    def db(self):
        return np.einsum("bo->o", self.upstream)


class SoftmaxWithLoss(Module):
    def __call__(self, scores, targets):
        return np.mean(np.logaddexp.reduce(scores, axis=1) - (scores * targets).sum(1))

    def backward(self, upstream=1.0):
        scores, targets = self.inputs
        return (upstream * (softmax(scores) - targets) / len(scores)).astype(np.float32)


class TwoLayerNet(Classifier):
    def __init__(self, *sizes, **options):
        super().__init__(*sizes, **options)
        first, second = (Affine(self.params["W" + n], self.params["b" + n]) for n in "12")
        self._chain = (first, Relu(), second, SoftmaxWithLoss())

    def predict(self, inputs):
        return reduce(lambda signal, layer: layer.forward(signal), self._chain[:-1], inputs)

    def loss(self, inputs, targets):
        return self._chain[-1].forward(self.predict(inputs), targets)

    def gradient(self, inputs, targets):
        self.loss(inputs, targets)
        reduce(lambda upstream, layer: layer.backward(upstream), self._chain[::-1], 1)
        return {f"{kind}{n}": getattr(self._chain[2 * n - 2], "d" + kind) for kind in "Wb" for n in (1, 2)}


def gradient_check(model, *batch):
    fast, slow = model.gradient(*batch), model.numerical_gradient(*batch)
    return {key: np.linalg.norm(np.ravel(fast[key] - slow[key]), 1) / slow[key].size for key in sorted(fast)}
