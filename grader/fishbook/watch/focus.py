"""Which exercise a learner is working on. There is no state file, so their files have to tell."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from fishbook.engine import finding
from fishbook.authoring import Chapter, Exercise
from fishbook.engine.work import Work


def latest_chapter(work: Work) -> Chapter:
    """Of the chapters that have been begun, the one that was saved last."""
    saved = {}
    for chapter, path in zip(work.chapters, work.paths, strict=True):
        source = work.checker.code_files.source(path)
        answers = (found for exercise in chapter.items for found in finding.in_chapter_file(source, exercise))
        if source.problem or not all(answer.statement.is_stub for answer in answers):
            with suppress(FileNotFoundError):
                saved[chapter] = Path(path).stat().st_mtime_ns
    return max(saved, key=saved.__getitem__, default=work.chapters[0])


def current(exercises: Sequence[Exercise], chapter: Chapter, status: Callable[[Exercise], str]) -> Exercise | None:
    """A failing attempt in `chapter`, or else the first unfinished exercise from there on, or else from the start."""
    failing = (e for e in exercises if e.chapter is chapter and status(e) == "failed")
    in_turn = sorted(exercises, key=lambda exercise: exercise.chapter.id < chapter.id)
    return next(chain(failing, (exercise for exercise in in_turn if status(exercise) != "passed")), None)


def current_in(work: Work) -> Exercise | None:
    """This marks as little as it can, and trains only if there is nothing left to write."""
    chapter = latest_chapter(work)

    def among(end_to_end: bool) -> Exercise | None:
        exercises = [exercise for exercise in work.items if bool(exercise.parts) == end_to_end]
        return current(exercises, chapter, lambda exercise: work.result(exercise).status)

    return among(end_to_end=False) or among(end_to_end=True)
