"""What a picture and a training run share: they are found in a chapter's folder, and run the learner's code alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from fishbook import report
from fishbook.engine import catalog
from fishbook.authoring import Chapter, Exercise
from fishbook.engine.load.script import is_stop
from fishbook.engine.run import runner
from fishbook.engine.diagnose.crashes import explain
from fishbook.engine.run.surroundings import Surroundings, guarded
from fishbook.engine.work import Work
from fishbook.basics.errors import FishbookError


def declared(chapter: Chapter, module: str) -> dict[str, Any]:
    """The names in one of a chapter's modules, or none if it has no such module."""
    return vars(chapter.content(module)) if find_spec(f"fishbook.book.{chapter.id}.{module}") else {}


def require(chapter: Chapter, work: Work) -> None:
    if chapter not in work.chapters:
        add = report.command(f"init FOLDER --chapters {int(chapter.id[2:])}")
        raise FishbookError(f"This workspace has no {chapter.id}. To add it, with your workspace as FOLDER: {add}")


@dataclass(frozen=True)
class Demo:
    parts: Sequence[str]  # the ids of the exercises that it calls

    def waiting(self, work: Work) -> list[Exercise]:
        """The exercises that it uses, directly or not, and that do not pass yet."""
        return [exercise for exercise in self._needed(work) if work.result(exercise).status != "passed"]

    def require_solved(self, work: Work, name: str) -> None:
        if waiting := self.waiting(work):
            ids = ", ".join(exercise.id for exercise in waiting)
            check = report.command(f"check --only {report.short_name(waiting[0])}")
            raise FishbookError(f"{name} runs your own code, so this must pass first: {ids}.\nStart with: {check}")

    @contextmanager
    def own_code(self, work: Work, seed: int = 0) -> Iterator[Any]:
        """The learner's answers to `parts`, as attributes. A crash in the block is explained from their own line."""
        request = work.own_code(self._latest, self._needed(work))
        surroundings = Surroundings()
        try:
            with (
                guarded(runner.folder_of(request)),
                runner.run_in_full(work.checker.code_files, request) as program,
                surroundings.entered(seed),
            ):
                yield SimpleNamespace(**{part.name: program.answer(part) for part in map(catalog.by_id, self.parts)})
        except BaseException as error:
            if is_stop(error):
                raise
            raise FishbookError(explain(error, self._latest).cause.message.replace("\n", "\n  ")) from error
        if printed := surroundings.console.text.strip():
            # A print left in sigmoid would otherwise bury everything else under thousands of lines.
            print(f"What your code printed is left out. It began: {printed.splitlines()[0][:60]}")

    @property
    def _latest(self) -> Exercise:
        return max(map(catalog.by_id, self.parts), key=lambda part: part.order)

    def _needed(self, work: Work) -> list[Exercise]:
        return work.needs(self._latest, map(catalog.by_id, self.parts))
