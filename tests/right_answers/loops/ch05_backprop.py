# Style: a beginner's plain loops, one step at a time.
import numpy as np
from ch03_network import sigmoid, softmax
from ch04_learning import add_rows, cross_entropy_error, make_params, numerical_gradient, output_slopes, share_right


class MulLayer:
    def __init__(self):
        self.first = None
        self.second = None

    def forward(self, x, y):
        self.first = x
        self.second = y
        product = x * y
        return product

    def backward(self, dout):
        dx = self.second * dout
        dy = self.first * dout
        return dx, dy


class AddLayer:
    def forward(self, x, y):
        total = x + y
        return total

    def backward(self, dout):
        dx = dout
        dy = dout
        return dx, dy


def shopping(apple_price, apple_num, orange_price, orange_num, tax):
    layers = []
    costs = []
    for price, number in [(apple_price, apple_num), (orange_price, orange_num)]:
        layer = MulLayer()
        costs.append(layer.forward(price, number))
        layers.append(layer)
    adder = AddLayer()
    taxer = MulLayer()
    subtotal = adder.forward(costs[0], costs[1])
    total = taxer.forward(subtotal, tax)
    d_subtotal, d_tax = taxer.backward(1)
    d_costs = adder.backward(d_subtotal)
    gradients = []
    for i in range(2):
        for slope in layers[i].backward(d_costs[i]):
            gradients.append(slope)
    gradients.append(d_tax)
    return total, tuple(gradients)


class Relu:
    def __init__(self):
        self.x = None

    def forward(self, x):
        self.x = x
        out = np.zeros(x.shape)
        for index in np.ndindex(x.shape):
            if x[index] > 0:
                out[index] = x[index]
        return out

    def backward(self, dout):
        dx = np.zeros(dout.shape)
        for index in np.ndindex(dout.shape):
            if self.x[index] > 0:
                dx[index] = dout[index]
        return dx


class Sigmoid:
    def __init__(self):
        self.y = None

    def forward(self, x):
        self.y = sigmoid(x)
        return self.y

    def backward(self, dout):
        dx = np.zeros(dout.shape)
        for index in np.ndindex(dout.shape):
            y = self.y[index]
            dx[index] = dout[index] * y * (1 - y)
        return dx


class Affine:
    def __init__(self, W, b):
        self.W = W
        self.b = b
        self.x = None
        self.dW = None
        self.db = None

    def forward(self, x):
        self.x = x
        rows = []
        for row in x:
            rows.append(np.dot(row, self.W) + self.b)
        return np.array(rows)

    def backward(self, dout):
        self.dW = np.dot(self.x.T, dout)
        self.db = add_rows(dout)
        dx = np.dot(dout, self.W.T)
        return dx


class SoftmaxWithLoss:
    def __init__(self):
        self.y = None
        self.t = None

    def forward(self, x, t):
        self.y = softmax(x)
        self.t = t
        loss = cross_entropy_error(self.y, t)
        return loss

    def backward(self, dout=1):
        return output_slopes(self.y, self.t)


class TwoLayerNet:
    def __init__(self, input_size, hidden_size, output_size, weight_init_std=0.01):
        self.params = make_params(input_size, hidden_size, output_size, weight_init_std)
        self.first = Affine(self.params["W1"], self.params["b1"])
        self.switch = Relu()
        self.second = Affine(self.params["W2"], self.params["b2"])
        self.end = SoftmaxWithLoss()

    def predict(self, x):
        a1 = self.first.forward(x)
        z1 = self.switch.forward(a1)
        scores = self.second.forward(z1)
        return scores

    def loss(self, x, t):
        scores = self.predict(x)
        return self.end.forward(scores, t)

    def accuracy(self, x, t):
        scores = self.predict(x)
        return share_right(scores, t)

    def numerical_gradient(self, x, t):
        def current_loss(ignored):
            return self.loss(x, t)

        slopes = {}
        for name in ["W1", "b1", "W2", "b2"]:
            slopes[name] = numerical_gradient(current_loss, self.params[name])
        return slopes

    def gradient(self, x, t):
        self.loss(x, t)
        d_scores = self.end.backward(1)
        d_z1 = self.second.backward(d_scores)
        d_a1 = self.switch.backward(d_z1)
        self.first.backward(d_a1)
        return {"W1": self.first.dW, "b1": self.first.db, "W2": self.second.dW, "b2": self.second.db}


def gradient_check(network, x, t):
    fast = network.gradient(x, t)
    slow = network.numerical_gradient(x, t)
    result = {}
    for name in fast:
        total = 0
        count = 0
        for index in np.ndindex(fast[name].shape):
            total = total + abs(fast[name][index] - slow[name][index])
            count = count + 1
        result[name] = total / count
    return result
