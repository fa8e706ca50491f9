"""Train the 784-50-100-10 sigmoid network that chapter 3 reads digits with, and save it beside this file."""

from pathlib import Path

import numpy as np

from fishbook import load_mnist
from fishbook.solutions.ch03_network import batch_accuracy
from fishbook.solutions.ch05_backprop import Affine, Sigmoid, SoftmaxWithLoss

SIZES = {1: (784, 50), 2: (50, 100), 3: (100, 10)}
EPOCHS = 40
BATCH_SIZE = 100
WEIGHT_DECAY = 5e-5


def main() -> None:
    rng = np.random.default_rng(3)
    (x_train, t_train), (x_test, t_test) = load_mnist()
    affines = {n: Affine(rng.normal(size=size) / np.sqrt(size[0]), np.zeros(size[1])) for n, size in SIZES.items()}
    layers = [affines[1], Sigmoid(), affines[2], Sigmoid(), affines[3]]
    last_layer = SoftmaxWithLoss()

    for learning_rate in np.linspace(1.5, 0.05, EPOCHS):
        for rows in rng.permutation(len(x_train)).reshape(-1, BATCH_SIZE):
            x = x_train[rows]
            for layer in layers:
                x = layer.forward(x)
            last_layer.forward(x, t_train[rows])
            dout = last_layer.backward()
            for layer in reversed(layers):
                dout = layer.backward(dout)
            for affine in affines.values():
                affine.W -= learning_rate * (affine.dW + WEIGHT_DECAY * affine.W)
                affine.b -= learning_rate * affine.db

    network = {f"{kind}{n}": getattr(affine, kind).astype(np.float32) for n, affine in affines.items() for kind in "Wb"}
    np.savez(Path(__file__).with_name("ch03_weights.npz"), **network)
    print(f"Test accuracy: {batch_accuracy(network, x_test, t_test, BATCH_SIZE):.4f}")


if __name__ == "__main__":
    main()
