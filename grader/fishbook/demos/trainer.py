"""One training run, from its first line to its curves."""

import time
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from threadpoolctl import threadpool_limits

from fishbook.authoring import Chapter
from fishbook.engine.work import Work
from fishbook.basics.errors import FishbookError
from fishbook.book.mnist import load_mnist
from fishbook.demos import curves
from fishbook.demos.figures import FigureOutput
from fishbook.demos.numerical import forecast
from fishbook.demos.progress import Progress, duration
from fishbook.demos.runs import Run, flag
from fishbook.demos.watched import Watched

TRAINING_IMAGES = 60_000
GUESSING = 0.15  # always giving the commonest digit gets 11% right
FINISHED, FAILED, INTERRUPTED = 0, 1, 130


def train(
    work: Work, chapter: Chapter, run: Run, values: Mapping[str, Any], seed: int, numerical: bool, save: Path | None
) -> int:
    """Return the exit status. However the run ends, the curves so far are shown."""
    easel = FigureOutput(f"train-{chapter.id}", save, keep_earlier=True)
    settings = SimpleNamespace(**values)
    choices = " ".join([f"{flag(name)} {value}" for name, value in values.items()] + ["--numerical"] * numerical)
    progress = Progress(settings.steps, TRAINING_IMAGES // settings.batch_size)
    progress.say(f"Training your network of {chapter.id} on MNIST. Ctrl-C stops, and keeps the curves so far.")
    progress.say(f"{choices}\n")
    try:
        accuracy = _learn(work, run, settings, seed, numerical, progress)
    except KeyboardInterrupt:
        status, title, ending = INTERRUPTED, "stopped early", f"Stopped at step {len(progress.losses):,}."
        if not progress.losses:
            ending = "Stopped before the first step ended, so there are no curves."
    except FishbookError as error:
        status, title, ending = FAILED, "until it went wrong", str(error)
    else:
        status, title = FINISHED, f"{accuracy:.2%} of the test digits right"
        took = duration(time.monotonic() - progress.started)
        ending = f"After {took}, your network reads {accuracy:.2%} of the 10,000 test digits correctly."
        if accuracy < GUESSING:
            ending += "\nThat is no better than guessing. Try more steps, or another learning rate."
    try:
        progress.say(f"\n{ending}")
    finally:  # Ctrl-C also ends a `| tee`, and then nothing more can be printed
        if progress.losses:
            figure = easel.figure(f"Your network of {chapter.id}: {title}", choices, curves.SIZE)
            curves.draw(figure, progress)
            easel.present(figure)
    return status


def _learn(work: Work, run: Run, settings: Any, seed: int, numerical: bool, progress: Progress) -> float:
    (x, t), test = load_mnist(flatten=run.flatten, one_hot_label=True)
    data = (x, t, *test)
    with threadpool_limits(run.threads), run.own_code(work, seed) as own:
        network = run.network(own, settings)
        if numerical:
            progress.say(forecast(network, x[: settings.batch_size], t[: settings.batch_size], settings.steps))
        watched = Watched(network, data, progress, run.measured_images, numerical)
        progress.started = time.monotonic()
        run.loop(own, watched, data, settings)
        accuracy = watched.measure()[1]
    return accuracy
