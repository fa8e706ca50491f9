"""The learning itself, which is the same in a terminal and in a browser. Nothing here prints or draws."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from fishbook.authoring import Data, Dataset, Run, Words, say
from fishbook.basics.durations import duration
from fishbook.demos.own_code import Parts
from fishbook.demos.progress import Progress
from fishbook.demos.recording import RecordingNetwork
from fishbook.demos.weights import Weights, taken_from
from fishbook.engine import one_thread

SAMPLES_FOR_THE_PROOF = 5


class Learnt(NamedTuple):
    accuracy: float | None  # on the test set. None after Ctrl-C
    advice: list[Words]  # why it is low if it is, and why there are no weights
    weights: Weights | None  # None if there are none to keep


def learn(
    parts: Parts,
    run: Run,
    settings: Any,
    seed: int,
    progress: Progress,
    numerical: Callable[[Any, Data], None] | None = None,
) -> Learnt:
    """With `numerical`, it trains by numerical gradient, and first calls that with the new network and the data."""
    data = run.dataset.load()
    with _threads(run.threads), parts.running(seed) as own:
        network = run.network(own, settings)
        if numerical:
            numerical(network, data)
        recording = RecordingNetwork(network, data, progress, run.measured, numerical is not None)
        progress.start(epoch_length=max(1, len(data.x_train) // settings.batch_size))
        try:
            run.loop(own, recording, data, settings)
            _, accuracy = recording.measure()
            learnt = Learnt(accuracy, recording.advice(accuracy), None)
        except KeyboardInterrupt:
            learnt = Learnt(None, [], None)
        if not progress.losses:
            return learnt
        samples = data.x_test[:SAMPLES_FOR_THE_PROOF] if run.reader else None
        if weights := taken_from(network, lambda: run.network(own, settings), samples):
            return learnt._replace(weights=weights)
        wording = (
            "The weights could not be kept, since a new network gives other outputs with them. "
            "Does a layer keep values outside of `self`, or use random numbers at test time?"
        )
        return learnt._replace(advice=[*learnt.advice, say(wording)])


def result_lines(dataset: Dataset, accuracy: float, progress: Progress) -> list[Words]:
    lines = [dataset.result(accuracy, duration(time.monotonic() - progress.started))]
    if accuracy < dataset.guessing:
        lines.append(say("That is no better than guessing."))
    return lines


def _threads(count: int | None) -> AbstractContextManager[Any]:
    if count == 1:
        return one_thread()
    from threadpoolctl import threadpool_limits  # a browser has none, and always asks for one thread

    limits: AbstractContextManager[Any] = threadpool_limits(count)
    return limits
