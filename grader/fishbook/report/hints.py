"""Each exercise's hints, and its term in Chinese and Japanese, from the hints.toml of its chapter."""

import textwrap
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fishbook.basics import paths
from fishbook.authoring import Chapter, Exercise
from fishbook.report import Line, width

STEPS = 3


class Entry(NamedTuple):
    hints: list[str]  # from a nudge to nearly the code; a line after a hint's first is code
    chinese: str
    japanese: str


@cache
def entries(chapter: Chapter) -> dict[str, Entry]:
    """By the exercise's bare name."""
    text = (paths.PACKAGE / "chapters" / chapter.id / "hints.toml").read_text(encoding="utf-8")
    return {name: Entry(**table) for name, table in tomllib.loads(text).items()}


def entry(exercise: Exercise) -> Entry:
    return entries(exercise.chapter)[exercise.name]


def lines(exercise: Exercise, step: int) -> Iterator[Line]:
    """One hint, counted from 1, as a learner reads it."""
    words, *code = entry(exercise).hints[step - 1].rstrip().split("\n")
    yield Line(f"Hint {step} of {STEPS}", "yellow")
    yield from (Line(f"  {line}") for line in textwrap.wrap(words, width() - 2))
    yield from (Line(f"      {line}") for line in code)
    if any("..." in line for line in code):
        yield Line("  Each ... is a gap for you to fill.")
