"""A picture of the class. It keeps a few numbers for each student, and none of their code."""

import statistics
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fishbook.grade.flags import amount
from fishbook.submissions import Roster, Student
from fishbook.submissions.names import some
from fishbook.engine import catalog
from fishbook.authoring import Chapter, Exercise

BANDS = 10


def feedback_file(student: Student) -> str:
    return f"feedback/{student.slug}.html"


def selection(chapter_ids: Sequence[str]) -> str:
    """As --chapters takes them: "1-3,5"."""
    numbers = sorted(int(chapter_id[2:]) for chapter_id in chapter_ids)
    firsts, lasts = ([n for n in numbers if n + step not in numbers] for step in (-1, 1))
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


def named(chapter_ids: Sequence[str]) -> str:
    return f"{'chapters' if len(chapter_ids) > 1 else 'chapter'} {selection(chapter_ids)}"


@dataclass(slots=True)
class Row:
    student: Student
    flags: list[str]
    max_points: float
    points: float | None = None  # None if the student has no result
    scores: dict[str, float] = field(default_factory=dict)  # by exercise id
    remarks: list[str] = field(default_factory=list)
    has_versions: bool = False
    is_current: bool = True  # False if the result is not for this work, or not for these exercises

    @property
    def is_scored(self) -> bool:
        """A zero with a flag is no verdict on the student's code, so it stays out of the LMS and the averages."""
        return self.is_current and (bool(self.points) or not self.flags)


@dataclass
class Mistake:
    name: str
    rows: list[Row] = field(default_factory=list)
    exercises: Counter[str] = field(default_factory=Counter)
    messages: Counter[str] = field(default_factory=Counter)

    @property
    def where(self) -> str:
        return some(_commonest_first(self.exercises), 3)

    @property
    def message(self) -> str:
        return "For example: " * (len(self.messages) > 1) + _commonest_first(self.messages)[0]


def _commonest_first(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda text: (-counts[text], text))


class Summary:
    def __init__(self, roster: Roster, chapters: Sequence[Chapter]) -> None:
        self.roster = roster
        self.chapters = chapters
        self.title = named([chapter.id for chapter in chapters])
        self.exercises = catalog.exercises(chapters)
        self.max_points = sum(exercise.points for exercise in self.exercises)
        self.rows: list[Row] = []
        self.statuses: dict[Exercise, Counter[str]] = {exercise: Counter() for exercise in self.exercises}
        self.unchanged = 0  # students whose earlier result still held
        self.failed: list[Row] = []  # those on whom the grader itself failed
        self.absent: list[str] = []  # not in the source, so their results stay as they were
        self.removed: list[str] = []
        self.added: list[str] = []
        self.changes: list[tuple[Row, float]] = []  # each with the points that it had before
        self.notices: list[str] = []  # about the import
        self._answered: Counter[str] = Counter()  # by the students of the source
        self._mistakes: dict[str, Mistake] = {}
        self._other_chapters: set[str] = set()
        self._with_other_chapters = 0

    def add(self, student: Student, record: dict[str, Any], failure: str | None = None) -> None:
        """`failure` says why the student's work could not be graded again."""
        entries = record["exercises"]
        row = Row(student, record["flags"], record["max_points"], record["points"])
        row.scores = {sys.intern(entry["name"]): entry["points"] for entry in entries}
        row.remarks = list(map(sys.intern, record["remarks"]))
        row.has_versions = any(entry["other_versions"] for entry in entries)
        self.rows.append(row)
        if failure:
            self._flag_failure(row, f"{failure}, so this is the result of an earlier run")
        elif [(e["name"], e["max_points"]) for e in entries] != [(e.id, e.points) for e in self.exercises]:
            row.is_current = False
            row.flags.append(
                f"This result is for other exercises than the class's. At stake: {amount(self.max_points)}. "
                "Grade this student's work into this folder again."
            )
        else:
            self._count(row, record)

    def add_failure(self, student: Student, failure: str) -> None:
        self.rows.append(Row(student, [], self.max_points))
        self._flag_failure(self.rows[-1], failure)

    def _flag_failure(self, row: Row, failure: str) -> None:
        row.is_current = False
        row.flags.insert(0, f"Not graded: {failure}. At stake: {amount(self.max_points)}. Grade this work again.")
        self.failed.append(row)

    def _count(self, row: Row, record: dict[str, Any]) -> None:
        self._other_chapters.update(record["other_chapters"])
        self._with_other_chapters += bool(record["other_chapters"])
        for exercise, entry in zip(self.exercises, record["exercises"], strict=True):
            self.statuses[exercise][entry["status"]] += 1
            if row.student.places and entry["status"] != "missing" and not exercise.parts:
                self._answered[exercise.id] += 1
            for name, message in {check["mistake"]: check["message"] for check in entry["checks"]}.items():
                if name and name != "unreadable-file":  # that is a flag, and nothing to teach
                    mistake = self._mistakes.setdefault(name, Mistake(name))
                    if not mistake.rows or mistake.rows[-1] is not row:
                        mistake.rows.append(row)
                    mistake.exercises[exercise.id] += 1
                    mistake.messages[message.partition("\n")[0]] += 1

    def finish(self, before: Mapping[str, float]) -> None:
        """`before` has the earlier points by slug. Students finish in any order, and the files must not show which."""
        for rows in (self.rows, self.failed, *(mistake.rows for mistake in self._mistakes.values())):
            rows.sort(key=lambda row: row.student.name)
        for row in self.rows if before else []:
            if row.student.slug not in before:
                self.added.append(row.student.name)
            elif row.points not in (None, before[row.student.slug]):
                self.changes.append((row, before[row.student.slug]))

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted(self._mistakes.values(), key=lambda mistake: (-len(mistake.rows), mistake.name))

    @property
    def points(self) -> list[float]:
        return [row.points or 0 for row in self.rows if row.is_scored]

    @property
    def median(self) -> float:
        return statistics.median(self.points or [0])

    @property
    def bands(self) -> list[int]:
        """How many students have each tenth of the points. Full marks count in the last."""
        counts = Counter(min(int(points * BANDS / self.max_points), BANDS - 1) for points in self.points)
        return [counts[band] for band in range(BANDS)]

    def chapter_points(self, row: Row) -> list[tuple[float, float]]:
        """What a student earned in each chapter, and out of how much."""
        return [
            (sum(row.scores.get(e.id, 0) for e in chapter.items), sum(e.points for e in chapter.items))
            for chapter in self.chapters
        ]

    @property
    def flags(self) -> list[str]:
        """Those that concern the class as a whole."""
        return [*self.roster.flags, *self.notices, *self._about_chapters(), *self._about_layout()]

    def _about_chapters(self) -> Iterator[str]:
        graded = [chapter.id for chapter in self.chapters]
        if others := list(self._other_chapters):
            yield (
                f"{self._with_other_chapters} of {len(self.rows)} sent work for {named(others)}, which was not graded. "
                f"To include it, add --chapters {selection(graded + others)}."
            )
        tried = {e.chapter.id for e, counts in self.statuses.items() if counts["passed"] or counts["failed"]}
        if tried and (untried := [chapter_id for chapter_id in graded if chapter_id not in tried]):
            yield f"Nobody answered {named(untried)}. To count only the rest, add --chapters {selection(list(tried))}."

    def _about_layout(self) -> Iterator[str]:
        """Classmates answer the same exercises, and one person's files answer different ones."""
        most, count = max(self._answered.values(), default=0), len(self.roster.students)
        if self.roster.layout == "folder" and 0 < 2 * most <= count:
            yield (
                f"This was read as {count} students, but no exercise was sent by more than {most} of them. "
                "If it is one student's work, put it in a folder beside the other students' and grade that."
            )
