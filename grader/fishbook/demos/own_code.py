"""What a picture and a training run share: they run the learner's own code, with no stand-in for any of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fishbook import report
from fishbook.authoring import Chapter, Exercise, FishbookError, say
from fishbook.engine import Work, running_own_code


def require(chapter: Chapter, work: Work) -> None:
    if chapter not in work.chapters:
        add = report.command(f"init FOLDER --chapters {work.catalog.selection([chapter])}")
        wording = "This workspace has no {chapter}. To add it, with your workspace as FOLDER: {command}"
        raise FishbookError(say(wording, chapter=chapter.id, command=add))


def check_command(exercise: Exercise, work: Work) -> str:
    return report.command(f"check --only {report.short_name(exercise, work.catalog)}")


class Parts:
    """The learner's answers to the exercises that one of a chapter's pictures, or its run, calls."""

    def __init__(self, work: Work, chapter: Chapter, ids: Sequence[str]) -> None:
        self._work = work
        self.exercises = [chapter.pack.exercise(id) for id in ids]

    def waiting(self) -> list[Exercise]:
        """The exercises that these use, directly or not, and that do not pass yet."""
        latest = max(self.exercises, key=lambda part: part.order)
        needed = self._work.needs(latest, self.exercises)
        return [exercise for exercise in needed if self._work.result(exercise).status != "passed"]

    @contextmanager
    def running(self, seed: int = 0) -> Iterator[Any]:
        """The answers, as attributes. A crash in the block is explained from the learner's own line."""
        with running_own_code(self._work, self.exercises, seed) as own:
            yield own.answers
        if printed := own.console.text.strip():
            # A print that was left in a small function would otherwise bury all else under thousands of lines.
            wording = "What your code printed is left out. It began: {start}"
            report.show([report.Line(say(wording, start=printed.splitlines()[0][:60]))])
