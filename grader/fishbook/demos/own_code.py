"""What a picture and a training run share: they run the learner's own code, with no stand-in unless asked."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fishbook import report
from fishbook.authoring import Chapter, Exercise, FishbookError, Words, say
from fishbook.engine import Work, running_own_code

# Code that failed in one of these ways is not run again in this process, which it could hang or end.
NOT_RUN_AGAIN = {"endless-loop", "too-slow", "out-of-memory", "python-crashed", "unreadable-file"}
Tell = Callable[[Words], None]


def require(chapter: Chapter, work: Work) -> None:
    if chapter not in work.chapters:
        add = report.command(f"init FOLDER --chapters {work.catalog.selection([chapter])}")
        wording = "This workspace has no {chapter}. To add it, with your workspace as FOLDER: {command}"
        raise FishbookError(say(wording, chapter=chapter.id, command=add))


def check_command(exercise: Exercise, work: Work) -> str:
    return report.command(f"check --only {report.short_name(exercise, work.catalog)}")


def in_the_terminal(words: Words) -> None:
    report.show([report.Line(words)])


class Parts:
    """The learner's answers to the exercises that one of a chapter's pictures, or its run, calls."""

    def __init__(self, work: Work, chapter: Chapter, ids: Sequence[str], tell: Tell = in_the_terminal) -> None:
        """`tell` is given a word on what their code has printed."""
        self._work = work
        self._tell = tell
        self.exercises = [chapter.pack.exercise(id) for id in ids]

    @property
    def needed(self) -> list[Exercise]:
        """The learner's exercises that these use, directly or not, and themselves."""
        latest = max(self.exercises, key=lambda part: part.order)
        return self._work.needs(latest, self.exercises)

    def waiting(self) -> list[Exercise]:
        """Those that do not pass yet."""
        return [exercise for exercise in self.needed if self._work.result(exercise).status != "passed"]

    def failing(self) -> list[Exercise]:
        return [exercise for exercise in self.needed if self._work.result(exercise).status == "failed"]

    def unwritten(self) -> list[Exercise]:
        return [exercise for exercise in self.needed if self._work.result(exercise).status in ("todo", "missing")]

    def why_not_run(self) -> Words | None:
        for exercise in self.failing():
            for check in self._work.result(exercise).checks:
                if check.cause and check.cause.name in NOT_RUN_AGAIN:
                    told = say("{id}: {note}", id=exercise.id, note=check.cause.message)
                    return say("{above}\n  {line}", above=told, line=check.cause.place) if check.cause.place else told
        return None

    @contextmanager
    def running(self, seed: int = 0, given: Collection[Exercise] = (), seconds: float = math.inf) -> Iterator[Any]:
        """The answers, as attributes. A crash in the block is explained from the learner's own line."""
        with running_own_code(self._work, self.exercises, seed, given, seconds) as own:
            yield own.answers
        if printed := own.console.text.strip():
            # A print that was left in a small function would otherwise bury all else under thousands of lines.
            wording = "What your code printed is left out. It began: {start}"
            self._tell(say(wording, start=printed.splitlines()[0][:60]))
