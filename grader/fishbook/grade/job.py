"""One student's job: from their files to their result and their page. It writes nothing."""

import atexit
import hashlib
import json
import sys
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fishbook.basics import paths
from fishbook.grade import flags, pages, review
from fishbook.grade.assignment import Assignment
from fishbook.submissions import Student, Submission, read_submission
from fishbook.grade.scores import Scores
from fishbook.engine import results
from fishbook.engine.work import Work
from fishbook.sandbox.students_code import StudentSandbox


class Settings(NamedTuple):
    assignment: Assignment
    seed: int
    confined: bool
    private: tuple[Path, ...]
    kit: str  # from `kit_version`


class Task(NamedTuple):
    student: Student
    settings: Settings
    graded_as: str | None  # the fingerprint of the result that is already there
    earlier: dict[str, Scores]  # that result and those kept before it, by the file that keeps each


class Graded(NamedTuple):
    fingerprint: str
    result: str
    feedback: str


def grade_student(task: Task) -> Graded | None:
    """None if the result that is already there still holds."""
    student, settings, graded_as, earlier = task
    submission = read_submission(student)
    fingerprint = _fingerprint(student, submission, settings)
    if fingerprint == graded_as:
        return None
    submission = review.within_limit(submission)
    with _examiner(settings).work(submission.files, submission.data) as work:
        record = _record(student, work)
        found = review.Review(submission, work)
        if fall := flags.fall(Scores.of(record), earlier):
            record["fell_from"], flag = fall
            found.flags.insert(0, flag)
        record["flags"], record["remarks"] = list(map(str, found.flags)), found.remarks
        record["other_chapters"] = sorted(found.other_chapters)
        feedback = pages.feedback(record, found.flags, work)
        if review.with_mistake(work, review.CRASHED):
            fingerprint = ""  # the machine may have been at fault, so the next run tries again
    return Graded(fingerprint, json.dumps(record, ensure_ascii=False), feedback)


def kit_version() -> str:
    """A digest of all that decides a verdict or a page. A version number would miss an edited check."""
    digest = hashlib.sha256(f"{sys.version} {np.__version__}".encode())
    for folder in (paths.PACKAGE, paths.SOLUTIONS, paths.DATASETS):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".html", ".css", ".npz"):  # MNIST's checksums stand in mnist.py
                digest.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _fingerprint(student: Student, submission: Submission, settings: Settings) -> str:
    code, data = (
        {name: hashlib.sha256(contents).hexdigest() for name, contents in files.items()}
        for files in (submission.files, submission.data)
    )
    sent = [student.name, student.late, vars(submission) | {"files": code, "data": data}]
    return hashlib.sha256(json.dumps([sent, settings._replace(private=())]).encode()).hexdigest()


@cache
def _examiner(settings: Settings) -> StudentSandbox:
    """One for each worker, started only when there is something to grade."""
    chapters = settings.assignment.chapters()
    examiner = StudentSandbox(chapters, settings.seed, settings.confined, settings.private).__enter__()
    atexit.register(examiner.__exit__)
    return examiner


def _record(student: Student, work: Work) -> dict[str, Any]:
    """What `fishbook check --json` prints, and what only a class needs."""
    record = results.to_json(work.results())
    for entry, exercise in zip(record["exercises"], work.items, strict=True):
        others = [result for result, _ in work.versions(exercise)[1:]]
        entry["other_versions"] = [{"file": o.file, "line": o.line, "points": o.points} for o in others]
    return record | {"student": student.name, "late": student.late}
