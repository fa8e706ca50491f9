"""One run of `fishbook train`, from its first line to its curves and its kept weights."""

from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from fishbook import report
from fishbook.authoring import Chapter, Data, Dataset, FishbookError, Run, Words, say
from fishbook.basics.paths import shown
from fishbook.demos import curves, kept_runs
from fishbook.demos.figures import FigureOutput
from fishbook.demos.kept_runs import KeptRun
from fishbook.demos.learning import learn, result_lines
from fishbook.demos.numerical import forecast
from fishbook.demos.own_code import Parts
from fishbook.demos.progress import Progress
from fishbook.demos.progress_table import ProgressTable
from fishbook.demos.settings import as_options
from fishbook.demos.weights import Weights
from fishbook.engine import Work

FINISHED, FAILED, INTERRUPTED = 0, 1, 130


class Ending(NamedTuple):
    status: int  # to exit with
    title: Words  # of the curves
    lines: list[Words]


def train(
    work: Work, chapter: Chapter, run: Run, values: Mapping[str, Any], seed: int, numerical: bool, save: Path | None
) -> int:
    """Return the exit status. However the run ends, the curves so far are shown."""
    output = FigureOutput(f"train-{chapter.id}", save, keep_earlier=True)
    options = as_options(values)
    if numerical:
        options += " --numerical"
    progress = ProgressTable(values["steps"])
    wording = "Training your network of {chapter} on {dataset}. Ctrl-C stops, and keeps the curves so far."
    progress.print(say(wording, chapter=chapter.id, dataset=run.dataset.name), options, "")

    def tell_the_cost(network: Any, data: Data) -> None:
        batch = slice(values["batch_size"])
        progress.print(*forecast(network, data.x_train[batch], data.t_train[batch], values["steps"]), "")

    try:
        parts, settings = Parts(work, chapter, run.parts), SimpleNamespace(**values)
        accuracy, advice, weights = learn(parts, run, settings, seed, progress, tell_the_cost if numerical else None)
    except KeyboardInterrupt:
        ending = _interrupted(chapter, progress)
    except FishbookError as error:
        ending = Ending(FAILED, say("Your network of {chapter}: until it went wrong", chapter=chapter.id), [str(error)])
    else:
        if accuracy is None:
            ending = _interrupted(chapter, progress)
            ending.lines.extend(advice)
        else:
            ending = _finished(chapter, run.dataset, accuracy, advice, progress)
        if weights:
            losses = np.array(progress.losses)
            kept = KeptRun(chapter.id, dict(values), seed, accuracy is not None, losses, progress.curve())
            ending.lines.extend(["", *_keep(Path(work.paths[0]).parent, kept, weights)])
    try:
        progress.print("", *ending.lines)
    finally:  # Ctrl-C also ends a `| tee`, and then nothing more can be printed
        if progress.losses:
            with output.drawing(ending.title, options, curves.SIZE) as figure:
                curves.draw(figure, progress, run.dataset)
    return ending.status


def _keep(workspace: Path, run: KeptRun, weights: Weights) -> list[Words]:
    """A full disk must not cost the run's result and its curves too."""
    try:
        path = kept_runs.keep(workspace, run, weights)
    except (FishbookError, OSError) as error:
        return [say("The weights could not be kept. {problem}", problem=str(error))]
    lines: list[Words] = [say("The weights are kept in {file}", file=shown(path))]
    if weights.proof:
        lines.append(say("To have it read your own handwriting: {command}", command=report.command("read IMAGE")))
    if len(kept_runs.every(workspace)) > 1:
        lines.append(say("To see your runs on one chart: {command}", command=report.command("train --compare")))
    return lines


def _interrupted(chapter: Chapter, progress: Progress) -> Ending:
    title = say("Your network of {chapter}: stopped early", chapter=chapter.id)
    return Ending(INTERRUPTED, title, [progress.stopped()])


def _finished(chapter: Chapter, dataset: Dataset, accuracy: float, advice: list[Words], progress: Progress) -> Ending:
    title = say("Your network of {chapter}: {result}", chapter=chapter.id, result=dataset.short_result(accuracy))
    return Ending(FINISHED, title, [*result_lines(dataset, accuracy, progress), *advice])
