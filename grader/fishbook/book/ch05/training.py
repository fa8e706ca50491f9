"""The run of chapter 4, on the network that is built from layers."""

from dataclasses import replace

from ..ch04 import training

run = replace(training.run, parts=["ch05.TwoLayerNet", "ch04.train"])
