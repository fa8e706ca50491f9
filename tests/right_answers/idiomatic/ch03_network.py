# Style: everyday NumPy, changing inputs in place where that is not forbidden.
import numpy as np


def step_function(x):
    return (x > 0).astype(int)


def sigmoid(x):
    return 1.0 / (1.0 + np.exp(-x))


def relu(x):
    x[x < 0] = 0
    return x


def identity_function(x):
    return x


def init_network():
    weights = [[[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]], [[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]], [[0.1, 0.3], [0.2, 0.4]]]
    biases = [[0.1, 0.2, 0.3], [0.1, 0.2], [0.1, 0.2]]
    names = ["W1", "W2", "W3", "b1", "b2", "b3"]
    return {name: np.array(values) for name, values in zip(names, weights + biases, strict=True)}


def forward(network, x):
    z1 = sigmoid(np.dot(x, network["W1"]) + network["b1"])
    z2 = sigmoid(np.dot(z1, network["W2"]) + network["b2"])
    return identity_function(np.dot(z2, network["W3"]) + network["b3"])


def softmax(x):
    x -= np.max(x, axis=-1, keepdims=True)
    powers = np.exp(x)
    return powers / np.sum(powers, axis=-1, keepdims=True)


def predict(network, x):
    return softmax(forward(network, x))


def batch_accuracy(network, x, t, batch_size):
    hits = 0
    for start in range(0, x.shape[0], batch_size):
        stop = start + batch_size
        answers = np.argmax(predict(network, x[start:stop]), axis=1)
        hits += np.sum(answers == t[start:stop])
    return hits / x.shape[0]
