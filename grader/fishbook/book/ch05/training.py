"""The run of chapter 4, on the network that is built from layers."""

from ..ch04 import training
from ..runs import READS_SCORES, in_browser

run = training.run._replace(
    parts=["ch05.TwoLayerNet", "ch04.train"],
    reader=READS_SCORES,
    in_browser=in_browser(steps=4000, batch_size=50, learning_rate=0.3),
)
