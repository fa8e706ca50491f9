"""The grades as spreadsheets: one for the instructor, and one that the LMS can import."""

import csv
import io
import unicodedata
from collections.abc import Iterable

from fishbook.classroom.intake import Roster
from fishbook.classroom.summary import Row, Summary, feedback_file

GRADES = "grades.csv"
LONGEST_CELL = 32_000  # Excel starts a new row past 32,767 characters

Cell = str | float | None


def grades(summary: Summary) -> str:
    ids = [exercise.id for exercise in summary.exercises]
    header = ["student", "points", "max_points", *ids, "lms_id", "late", "flags", "remarks", "feedback"]

    def cells(row: Row) -> list[Cell]:
        student, has_result = row.student, row.points is not None
        scores = row.scores if has_result else [None] * len(ids)
        about = [student.lms_id, "late" * student.late, " ".join(row.flags), " ".join(row.remarks)]
        return [student.name, row.points, summary.max_points, *scores, *about, feedback_file(student) * has_result]

    return _csv([header, *map(cells, summary.rows)])


def import_file(roster: Roster) -> list[str]:
    """Its name, if the class came from an LMS that gave ids."""
    return [f"import-{roster.layout.lower()}.csv"] * any(student.lms_id for student in roster.students)


def _is_importable(row: Row) -> bool:
    """The others get no line at all: in Canvas, an empty cell would erase a grade that was given by hand."""
    return row.is_scored and bool(row.student.lms_id)


def for_import(summary: Summary) -> str:
    layout, columns = summary.roster.layout, list(summary.roster.students[0].lms_columns)
    lines: list[list[Cell]] = [[*columns, "Grade" if layout == "Moodle" else f"fishbook {summary.title}"]]
    if layout == "Canvas":
        lines.append(["Points Possible", *[""] * (len(columns) - 1), summary.max_points])
    lines += [[*row.student.lms_columns.values(), row.points] for row in summary.rows if _is_importable(row)]
    return _csv(lines)


def _csv(lines: Iterable[Iterable[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return "\ufeff" + text.getvalue()  # without this mark, Excel reads the local code page


def _cell(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    # A Japanese or Chinese Excel also starts a formula at a full-width sign.
    is_formula = unicodedata.normalize("NFKC", value).lstrip().startswith(("=", "+", "-", "@"))
    return "'" * is_formula + value[:LONGEST_CELL]
