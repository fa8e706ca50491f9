"""The words that a chapter is written in: exercises, checks, notes and mistakes."""

import importlib
import re
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

Probe = Callable[[Any, Any], Any]  # (subject, random generator) -> plain data
Wrong = TypeVar("Wrong", bound=Callable[..., Any])


class Place(NamedTuple):
    """A line of the learner's code."""

    file: str  # as the library of their files knows it
    cell: int | None
    line: int


class Cause(NamedTuple):
    """Why a check failed: a stable name (None if unknown), what to tell the learner, and the line at fault."""

    name: str | None
    message: str
    place: Place | None = None


Rule = Callable[[Any], Cause | None]


class Check(NamedTuple):
    sentence: str
    probe: Probe
    tolerance: float = 1e-5
    rule: Rule | None = None
    full: bool | None = None


class Mistake(NamedTuple):
    """A wrong answer: written out, or made by edits to the reference's text."""

    cause: Cause
    answer: Callable[..., Any] | None = None
    edits: tuple[tuple[str, str], ...] = ()


class Gap(NamedTuple):
    """A cause that shows in which checks fail, whatever the wrong values are."""

    cause: Cause
    passes: Sequence[Probe]
    fails: Probe


class Chapter:
    def __init__(self, module_name: str, title: str) -> None:
        self.module_name = module_name
        self.id = module_name.partition("_")[0]
        self.file_name = f"{module_name}.py"
        self.title = title
        self.exercises: list[Exercise] = []

    @property
    def reference(self) -> ModuleType:
        return importlib.import_module(f"fishbook.solutions.{self.module_name}")

    def content(self, part: str) -> ModuleType:
        """This chapter's "mistakes" or "pictures", which a passing run never needs."""
        return importlib.import_module(f"fishbook.chapters.{self.id}.{part}")

    def exercise(self, name: str, points: float, aliases: Sequence[str] = (), in_book: bool = True) -> "Exercise":
        """Add the next exercise. `in_book=False` marks a name that readers may well use for something else."""
        self.exercises.append(Exercise(self, name, points, aliases=aliases, in_book=in_book))
        return self.exercises[-1]

    def end_to_end(self, name: str, points: float, parts: Sequence[str], summary: Callable[[Any], str]) -> "Exercise":
        """Add an item with no stub. Its subject has the learner's `parts`, given by id, as attributes."""
        self.exercises.append(Exercise(self, name, points, parts=parts, summary=summary))
        return self.exercises[-1]


class Exercise:
    def __init__(
        self,
        chapter: Chapter,
        name: str,
        points: float,
        *,
        aliases: Sequence[str] = (),
        in_book: bool = True,
        parts: Sequence[str] = (),
        summary: Callable[[Any], str] | None = None,
    ) -> None:
        self.chapter = chapter
        self.name = name
        self.id = f"{chapter.id}.{name}"
        self.order = (chapter.id, len(chapter.exercises))
        self.points = points
        self.names = (name, *aliases)
        self.in_book = in_book
        self.parts = parts
        self.summary = summary
        self.checks: list[Check] = []
        self.notes: list[Check] = []
        self.mistakes: list[Mistake] = []
        self.gaps: list[Gap] = []

    def __repr__(self) -> str:
        return self.id

    @property
    def reference(self) -> Any:
        return getattr(self.chapter.reference, self.name)

    @property
    def is_class(self) -> bool:
        return not self.parts and isinstance(self.reference, type)

    def checks_for(self, full: bool) -> list[Check]:
        return [check for check in self.checks if check.full in (None, full)]

    def check(
        self, sentence: str, *, tolerance: float = 1e-5, rule: Rule | None = None, full: bool | None = None
    ) -> Callable[[Probe], Probe]:
        """Add a graded check.

        Its result must equal the reference's, within `tolerance` times the largest expected value. Where many results
        are right, `rule` judges instead. `full=True` runs it only with --full, and `full=False` only without.
        """

        def add(probe: Probe) -> Probe:
            self.checks.append(Check(sentence, probe, tolerance, rule, full))
            return probe

        return add

    def note(self, message: str, *, tolerance: float = 1e-5) -> Callable[[Probe], Probe]:
        """Add a probe that costs nothing: a passing answer whose result differs gets this message."""

        def add(probe: Probe) -> Probe:
            self.notes.append(Check(message, probe, tolerance))
            return probe

        return add

    def mistake(self, message: str) -> Callable[[Wrong], Wrong]:
        """Add a wrong function or class. Its own name names the mistake."""

        def add(answer: Wrong) -> Wrong:
            words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", answer.__name__)
            self.mistakes.append(Mistake(self.cause(words.lower(), message), answer))
            return answer

        return add

    def slip(self, name: str, message: str, *edits: tuple[str, str]) -> None:
        """Add a mistake that is the reference with each (old, new) text replaced."""
        self.mistakes.append(Mistake(self.cause(name, message), edits=edits))

    def gap(self, name: str, message: str, *, passes: Sequence[Probe], fails: Probe) -> None:
        """Name the failure of one check, given that others pass: "works for one sample, but not for a batch"."""
        self.gaps.append(Gap(self.cause(name, message), passes, fails))

    def cause(self, name: str, message: str) -> Cause:
        return Cause(f"{self.name}-{name}", message)
