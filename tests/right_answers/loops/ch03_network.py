# Style: a beginner's plain loops, one step at a time.
import math

import numpy as np


def step_function(x):
    result = []
    for value in x.flatten():
        if value > 0:
            result.append(1)
        else:
            result.append(0)
    return np.array(result).reshape(x.shape)


def sigmoid(x):
    result = []
    for value in x.flatten():
        bottom = 1 + math.exp(-value)
        result.append(1 / bottom)
    return np.array(result).reshape(x.shape)


def relu(x):
    result = []
    for value in x.flatten():
        result.append(max(value, 0))
    return np.array(result).reshape(x.shape)


def identity_function(x):
    result = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        result[index] = x[index]
    return result


def init_network():
    network = {}
    network["W1"] = np.array([[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]])
    network["b1"] = np.array([0.1, 0.2, 0.3])
    network["W2"] = np.array([[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]])
    network["b2"] = np.array([0.1, 0.2])
    network["W3"] = np.array([[0.1, 0.3], [0.2, 0.4]])
    network["b3"] = np.array([0.1, 0.2])
    return network


def forward(network, x):
    signal = x
    for number in ["1", "2"]:
        total = np.dot(signal, network["W" + number]) + network["b" + number]
        signal = sigmoid(total)
    total = np.dot(signal, network["W3"]) + network["b3"]
    return identity_function(total)


def softmax(x):
    if x.ndim == 2:
        rows = []
        for row in x:
            rows.append(softmax(row))
        return np.array(rows)
    largest = max(x)
    powers = []
    for score in x:
        powers.append(math.exp(score - largest))
    total = sum(powers)
    result = []
    for power in powers:
        result.append(power / total)
    return np.array(result)


def predict(network, x):
    if x.ndim == 2:
        rows = []
        for image in x:
            rows.append(predict(network, image))
        return np.array(rows)
    scores = forward(network, x)
    return softmax(scores)


def batch_accuracy(network, x, t, batch_size):
    right = 0
    start = 0
    while start < len(x):
        y = predict(network, x[start : start + batch_size])
        for i in range(len(y)):
            row = list(y[i])
            if row.index(max(row)) == t[start + i]:
                right = right + 1
        start = start + batch_size
    return right / len(x)
