"""`fishbook read`: a kept network, built from the learner's own class, reads images."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fishbook import report
from fishbook.authoring import Array, Exercise, FishbookError, Prepared, Words, listed, say
from fishbook.demos import image_files, kept_runs
from fishbook.demos.trained import TrainedNetwork, readers
from fishbook.engine import Work

GOOD_ENOUGH = 0.9  # a network with a lower test accuracy misreads too often to be fun
IMAGES_AT_ONCE = 10  # the learner's files are loaded anew for each such group


class Reading(NamedTuple):
    file: str
    prepared: Prepared
    probabilities: Array

    @property
    def answer(self) -> int:
        return int(self.probabilities.argmax())

    def without_images(self) -> "Reading":
        """They take megabytes, and a folder may hold thousands."""
        return self._replace(prepared=Prepared([]))


class Refusal(NamedTuple):
    file: str
    reason: FishbookError


class KeptNetwork(TrainedNetwork):
    def __init__(self, work: Work, workspace: Path, typed: str | None) -> None:
        """The run that was typed, or else the latest that can read."""
        path = _latest(workspace, list(readers(work.catalog))) if typed is None else kept_runs.named(typed, workspace)
        super().__init__(work, path)
        self._preparing = self.helpers(self.reader.prepares_with)

    @property
    def heading(self) -> Words:
        return say("Reading with your network {run}", run=kept_runs.described(self.name, self.kept))

    def read(self, files: Sequence[str]) -> Iterator[Reading | Refusal]:
        """One for each file, in order. An error in the network, or in the learner's code, is raised."""
        for start in range(0, len(files), IMAGES_AT_ONCE):
            some = files[start : start + IMAGES_AT_ONCE]
            images = [_tried(image_files.opened, Path(file)) for file in some]
            with self._preparing.running() as own:
                prepare = partial(self.reader.prepare, own)
                prepared = [image if isinstance(image, FishbookError) else _tried(prepare, image) for image in images]
            rows = self.probabilities([one.steps[-1].image for one in prepared if isinstance(one, Prepared)])
            for file, one in zip(some, prepared, strict=True):
                yield Reading(file, one, rows.pop(0)) if isinstance(one, Prepared) else Refusal(file, one)

    def closing_words(self) -> Iterator[Words]:
        if own := self._preparing.own:
            yield say("These steps use your own code: {names}.", names=_names(own))
        if given := self._preparing.given:
            wording = (
                "The kit did these steps for you: {names}. They are extras in {file}. Once yours pass, they are used."
            )
            yield say(wording, names=_names(given), file=given[0].chapter.file_name)
            if any(exercise not in self._work.exercises for exercise in given):
                yield say("To add the extras to your workspace: {command}", command=report.command("init --extras"))
        if (self.kept.accuracy or 1) < GOOD_ENOUGH:
            wording = "This network often misreads even the test images. A longer run does better: {command}"
            yield say(wording, command=report.command(f"train {self.chapter.id}"))


def _tried(step: Callable[[Any], Any], image: Any) -> Any:
    """What is wrong with one image must cost the others nothing."""
    try:
        return step(image)
    except FishbookError as error:
        return error


def _latest(workspace: Path, chapters: Sequence[str]) -> Path:
    paths = [path for path in kept_runs.every(workspace) if kept_runs.chapter_of(path) in chapters]
    if not paths:
        raise kept_runs.none_yet()
    return paths[-1]


def _names(exercises: Sequence[Exercise]) -> Any:
    return listed(exercise.name for exercise in exercises)
