"""The run of chapter 4, on the network that is built from layers."""

from ..ch04 import training

run = training.run._replace(parts=["ch05.TwoLayerNet", "ch04.train"])
