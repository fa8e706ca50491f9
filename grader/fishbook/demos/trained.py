"""A kept run's network, built again from the learner's own class. Nothing here prints, draws or opens an image."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from fishbook import report
from fishbook.authoring import Array, Chapter, FishbookError, Reader, Run, listed, say
from fishbook.demos import kept_runs, runs, settings, weights
from fishbook.demos.own_code import Parts, Tell, check_command, in_the_terminal, require
from fishbook.engine import Catalog, Work, one_thread


class DoesNotFit(FishbookError):
    """The learner's code has changed since it was trained."""


def readers(catalog: Catalog) -> dict[str, tuple[Chapter, Run]]:
    """The runs whose networks can read, by the chapter's id."""
    return {chapter.id: (chapter, run) for chapter, run in runs.runs(catalog).items() if run.reader}


class Helpers:
    """Exercises that reading can do without: the solution is used for any that does not pass."""

    def __init__(self, work: Work, chapter: Chapter, ids: Sequence[str], tell: Tell) -> None:
        self._work, self._chapter, self._tell = work, chapter, tell
        exercises = [chapter.pack.exercise(id) for id in ids]
        self.own = [e for e in exercises if e in work.exercises and not Parts(work, chapter, [e.id]).waiting()]
        self.given = [exercise for exercise in exercises if exercise not in self.own]

    @contextmanager
    def running(self) -> Iterator[Any]:
        given = {exercise.name: exercise.reference for exercise in self.given}
        if self.own:
            with Parts(self._work, self._chapter, [exercise.id for exercise in self.own], self._tell).running() as own:
                yield SimpleNamespace(**given, **vars(own))
        else:
            yield SimpleNamespace(**given)


class TrainedNetwork:
    def __init__(self, work: Work, path: Path, tell: Tell = in_the_terminal) -> None:
        """`tell` is given a word on what the learner's code has printed."""
        self._work, self._tell = work, tell
        self.name, self.kept = path.stem, kept_runs.run_in(path)
        can_read = readers(work.catalog)
        if self.kept.chapter not in can_read:
            raise FishbookError(say("The network of {chapter} does not read images.", chapter=self.kept.chapter))
        self.chapter, self._run = can_read[self.kept.chapter]
        self._weights = kept_runs.weights_in(path)
        self._settings = _settings(path, self.kept, self.chapter, self._run)
        if not self._weights.proof:
            raise kept_runs.damaged(path)
        require(self.chapter, work)
        self._parts = Parts(work, self.chapter, self._run.parts, tell)
        if waiting := self._parts.waiting():
            wording = "Reading runs your own code, so this must pass first: {ids}.\nStart with: {command}"
            ids = listed(exercise.id for exercise in waiting)
            raise FishbookError(say(wording, ids=ids, command=check_command(waiting[0], work)))
        assert self._run.reader
        self.reader: Reader = self._run.reader
        self.answering = self.helpers(self.reader.answers_with)

    def helpers(self, ids: Sequence[str]) -> Helpers:
        return Helpers(self._work, self.chapter, ids, self._tell)

    def probabilities(self, images: Sequence[Array]) -> list[Array]:
        """One row for each image, which is already in the form of the training images."""
        outputs = self._predict(images)
        with self.answering.running() as own:
            return [np.array(self.reader.probabilities(own, output), float).ravel() for output in outputs]

    def _predict(self, images: Sequence[Array]) -> list[Array]:
        like = self._weights.proof["samples"]
        with one_thread(), self._parts.running() as own:
            network = self._run.network(own, self._settings)
            if weights.put_into(network, self._weights):
                samples = [image.astype(like.dtype).reshape(1, *like.shape[1:]) for image in images]
                return [np.array(network.predict(sample), float) for sample in samples]
        wording = (
            "The weights of {name} do not fit your network any more: with them, it does not give the outputs that it "
            "gave after training. If you have changed its code, train it again: {command}"
        )
        raise DoesNotFit(say(wording, name=self.name, command=report.command(f"train {self.chapter.id}")))


def _settings(path: Path, kept: kept_runs.KeptRun, chapter: Chapter, run: Run) -> SimpleNamespace:
    try:
        return SimpleNamespace(**settings.chosen({name: str(v) for name, v in kept.settings.items()}, chapter, run))
    except FishbookError as error:
        raise kept_runs.damaged(path) from error
