"""The ordered list of chapters and exercises. There is one chapter for each file in `solutions/`."""

import importlib
import re
from collections.abc import Iterable
from functools import cache, lru_cache

from fishbook import paths
from fishbook.engine.exercise import Chapter, Exercise
from fishbook.errors import FishbookError


@cache
def file_names() -> dict[str, str]:
    """Each chapter's id and the name of its file, in order."""
    return {path.name[:4]: path.name for path in sorted(paths.SOLUTIONS.glob("ch[0-9][0-9]_*.py"))}


@cache
def chapter(chapter_id: str) -> Chapter:
    return importlib.import_module(f"fishbook.chapters.{chapter_id}.checks").chapter


def chapters(selection: str | None = None) -> list[Chapter]:
    """All chapters, or those of a selection such as "1-5" or "2,4-5"."""
    if selection is None:
        return [chapter(chapter_id) for chapter_id in file_names()]
    last, chosen = len(file_names()), set[int]()
    for part in selection.split(","):
        span = re.fullmatch(r"\s*(?:ch)?(\d{1,2})\s*(?:-\s*(?:ch)?(\d{1,2})\s*)?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= last:
            raise FishbookError(f"{selection!r} is not a choice of chapters from 1 to {last}. Write 3, 1-5 or 2,4-5.")
        chosen.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return [chapter(f"ch{number:02}") for number in sorted(chosen)]


def exercises(among: Iterable[Chapter] | None = None) -> list[Exercise]:
    return [exercise for chapter in (chapters() if among is None else among) for exercise in chapter.exercises]


@cache
def by_id(exercise_id: str) -> Exercise:
    return next(exercise for exercise in chapter(exercise_id[:4]).exercises if exercise.id == exercise_id)


@cache
def before(exercise: Exercise) -> tuple[Exercise, ...]:
    """The earlier exercises that have a stub."""
    so_far = (chapter(chapter_id) for chapter_id in file_names() if chapter_id <= exercise.chapter.id)
    return tuple(other for other in exercises(so_far) if other.order < exercise.order and not other.parts)


def called(name: str, is_class: bool | None, among: Iterable[Exercise]) -> list[Exercise]:
    """The exercises that a definition could answer. Case counts only if it is unknown whether it is a class."""
    if is_class is None:
        return [exercise for exercise in among if name in exercise.names and not exercise.parts]
    alike = (exercise for exercise in among if spelling(name) in map(spelling, exercise.names))
    return [exercise for exercise in alike if exercise.is_class == is_class and not exercise.parts]


@lru_cache(maxsize=1000)
def spelling(name: str) -> str:
    """The same for step_function, StepFunction and stepFunction. A leading _ marks a helper, so that stays."""
    return name[:1].lower() + name[1:].replace("_", "").lower()


def find(typed: str, among: Iterable[Exercise] | None = None) -> Exercise:
    """The exercise that a user means by an id or a bare name."""
    candidates = exercises() if among is None else list(among)
    spellings = [(text, e) for e in candidates for name in e.names for text in (name, f"{e.chapter.id}.{name}")]
    found = {e for text, e in spellings if text == typed} or {e for t, e in spellings if t.lower() == typed.lower()}
    if len(found) == 1:
        return found.pop()
    if found:
        raise FishbookError(f"{typed} could be {' or '.join(sorted(e.id for e in found))}. Give the whole id.")
    from difflib import get_close_matches

    lowered = {text.lower(): exercise for text, exercise in spellings}
    near = [f" Did you mean {lowered[text].id}?" for text in get_close_matches(typed.lower(), lowered, 1)]
    raise FishbookError(f"There is no exercise called {typed} here.{''.join(near)}")
