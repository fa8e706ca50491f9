"""A student's result, as results/STUDENT.json holds it: what `fishbook check --json` prints, and what a class needs."""

from typing import Any

from fishbook.engine import Result, Work, results_json
from fishbook.submissions import Student

Record = dict[str, Any]


def new_record(student: Student, work: Work) -> Record:
    record = results_json(work.results())
    for entry, item in zip(record["exercises"], work.items, strict=True):
        others = [result for result, _ in work.versions(item)[1:]]
        entry["other_versions"] = [{"file": o.file, "line": o.line, "points": o.points} for o in others]
    mistakes = {result.item.id: named for result in work.results() if (named := _mistakes(result))}
    return record | {"student": student.name, "late": student.late, "mistakes": mistakes}


def mistakes_in(record: Record, entry: dict[str, Any]) -> dict[str, str]:
    """The named mistakes in one exercise of a record, each with its message, but none of the student's lines."""
    if "mistakes" in record:
        return record["mistakes"].get(entry["name"], {})
    # Version 0.1.0 stored only the whole text, with the student's lines below the message.
    return {check["mistake"]: check["message"].partition("\n")[0] for check in entry["checks"] if check["mistake"]}


def _mistakes(result: Result) -> dict[str, str]:
    causes = [check.cause for check in result.checks if check.cause]
    return {cause.name: str(cause.message) for cause in causes if cause.name}
