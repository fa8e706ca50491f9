# Style: everyday NumPy, changing inputs in place where that is not forbidden.
from collections import OrderedDict

import numpy as np
from ch03_network import sigmoid, softmax
from ch04_learning import cross_entropy_error, numerical_gradient


class MulLayer:
    def forward(self, x, y):
        self.x, self.y = x, y
        return x * y

    def backward(self, dout):
        return dout * self.y, dout * self.x


class AddLayer:
    def forward(self, x, y):
        return x + y

    def backward(self, dout):
        return dout * 1, dout * 1


def shopping(apple_price, apple_num, orange_price, orange_num, tax):
    apples, oranges, both, taxed = MulLayer(), MulLayer(), AddLayer(), MulLayer()
    subtotal = both.forward(apples.forward(apple_price, apple_num), oranges.forward(orange_price, orange_num))
    total = taxed.forward(subtotal, tax)
    d_subtotal, d_tax = taxed.backward(1)
    d_apples, d_oranges = both.backward(d_subtotal)
    return total, (*apples.backward(d_apples), *oranges.backward(d_oranges), d_tax)


class Relu:
    def forward(self, x):
        self.off = x <= 0
        result = x.copy()
        result[self.off] = 0
        return result

    def backward(self, dout):
        dout[self.off] = 0
        return dout


class Sigmoid:
    def forward(self, x):
        self.out = sigmoid(x)
        return self.out

    def backward(self, dout):
        dout *= self.out * (1.0 - self.out)
        return dout


class Affine:
    def __init__(self, W, b):
        self.W, self.b = W, b

    def forward(self, x):
        self.x = x
        return x.dot(self.W) + self.b

    def backward(self, dout):
        self.db = dout.sum(axis=0)
        self.dW = self.x.T.dot(dout)
        return dout.dot(self.W.T)


class SoftmaxWithLoss:
    def forward(self, x, t):
        self.y, self.t = softmax(x), t
        return cross_entropy_error(self.y, t)

    def backward(self, dout=1):
        dx = self.y.copy()
        dx[np.arange(len(dx)), self.t.argmax(axis=1)] -= 1
        return dx / len(dx)


class TwoLayerNet:
    def __init__(self, input_size, hidden_size, output_size, weight_init_std=0.01):
        W1 = np.random.normal(0, weight_init_std, (input_size, hidden_size))
        W2 = np.random.normal(0, weight_init_std, (hidden_size, output_size))
        b1, b2 = np.zeros(hidden_size), np.zeros(output_size)
        self.params = OrderedDict(W1=W1, b1=b1, W2=W2, b2=b2)
        self.layers = OrderedDict(hidden=Affine(W1, b1), relu=Relu(), output=Affine(W2, b2))
        self.loss_layer = SoftmaxWithLoss()

    def predict(self, x):
        for name in self.layers:
            x = self.layers[name].forward(x)
        return x

    def loss(self, x, t):
        return self.loss_layer.forward(self.predict(x), t)

    def accuracy(self, x, t):
        hits = np.argmax(self.predict(x), axis=1) == np.argmax(t, axis=1)
        return np.sum(hits) / len(hits)

    def numerical_gradient(self, x, t):
        return OrderedDict((key, numerical_gradient(lambda W: self.loss(x, t), W)) for key, W in self.params.items())

    def gradient(self, x, t):
        self.loss(x, t)
        dout = self.loss_layer.backward()
        for layer in reversed(self.layers.values()):
            dout = layer.backward(dout)
        hidden, output = self.layers["hidden"], self.layers["output"]
        return OrderedDict(W1=hidden.dW, b1=hidden.db, W2=output.dW, b2=output.db)


def gradient_check(network, x, t):
    numerical = network.numerical_gradient(x, t)
    backprop = network.gradient(x, t)
    return {key: np.average(np.abs(backprop[key] - numerical[key])) for key in numerical}
