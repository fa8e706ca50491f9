"""Verdicts, and their JSON form."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, Literal

from fishbook.engine.exercise import Exercise, Place

Status = Literal["passed", "failed", "todo", "missing"]
FORMAT = 1


@dataclass
class CheckResult:
    name: str
    passed: bool
    mistake: str | None = None
    message: str = ""
    evidence: list[str] = field(default_factory=list)  # the calls, and the result beside the expected one
    output: str = ""  # what the code printed
    place: Place | None = None  # the line at fault, which may be in a helper or in another file
    exception: BaseException | None = None  # for --pdb

    def to_json(self) -> dict[str, Any]:
        status = "passed" if self.passed else "failed"
        details = {"mistake": self.mistake, "message": self.message, "evidence": self.evidence, "output": self.output}
        return {"name": self.name, "status": status, **details}


@dataclass
class Result:
    exercise: Exercise
    status: Status
    path: PurePath | None = None
    line: int | None = None
    cell: int | None = None
    checks: list[CheckResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    waits_for: list[str] = field(default_factory=list)  # ids of the exercises that keep an end-to-end item from running

    @property
    def share(self) -> float:
        """The part of the exercise's points that was earned, from 0 to 1. Every check counts the same."""
        return sum(check.passed for check in self.checks) / len(self.checks) if self.checks else 0.0

    @property
    def points(self) -> float:
        return round(self.exercise.points * self.share, 2)

    @property
    def file(self) -> str | None:
        """The path as a user would type it: from the current folder, if the file is below it."""
        return shown(self.path) if self.path else None

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.exercise.id,
            "file": self.file,
            "line": self.line,
            "cell": self.cell,
            "status": self.status,
            "points": self.points,
            "max_points": self.exercise.points,
            "checks": [check.to_json() for check in self.checks],
            "notes": self.notes,
        }


def shown(path: PurePath) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def to_json(results: Iterable[Result]) -> dict[str, Any]:
    exercises = [result.to_json() for result in results]
    points, max_points = (round(sum(entry[key] for entry in exercises), 2) for key in ("points", "max_points"))
    return {"format": FORMAT, "points": points, "max_points": max_points, "exercises": exercises}
