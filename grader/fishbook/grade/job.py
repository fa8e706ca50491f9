"""One student's job: from their files to their result and their page. It writes nothing."""

import atexit
import hashlib
import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fishbook.authoring import Assigned
from fishbook.basics import language
from fishbook.basics.version import VERSION
from fishbook.engine import Catalog, Work
from fishbook.grade import pages
from fishbook.grade.assignment import Points
from fishbook.grade.cell_types import with_code_restored
from fishbook.grade.copies import traits, usual
from fishbook.grade.record import new_record
from fishbook.grade.review import Review, for_instructor
from fishbook.grade.scores import Scores, fall
from fishbook.sandbox import TemplateLink
from fishbook.sandbox.students_code import StudentSandbox
from fishbook.submissions import Student, Submission, digests, read_submission, within_limit
from fishbook.submissions.flags import with_mistake
from fishbook.submissions.stops import CRASHED
from fishbook.workspace.packs import take_on, use_packs


class Settings(NamedTuple):
    packs: list[str]  # their folders
    assignment: Points
    seed: int
    confined: bool
    private: list[str]  # folders that students' code may not read
    kit: str  # from `kit_version`
    language: str  # of the feedback, where neither the task nor the student's files name one
    title: str | None = None  # the assignment's
    is_from_file: bool = False  # and not a choice of chapters


class Task(NamedTuple):
    student: Student
    graded_as: str | None  # the fingerprint of the result that is already there
    earlier: dict[str, Scores]  # that result and those kept before it, by the file that keeps each
    language: str | None  # of the feedback, if the instructor has chosen it

    def to_json(self) -> list[Any]:
        student = vars(self.student) | {"source": str(self.student.source)}
        return [student, self.graded_as, self.earlier, self.language]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Task":
        student, graded_as, earlier, spoken = data
        earlier = {name: Scores(*scores) for name, scores in earlier.items()}
        return cls(Student.from_json(student), graded_as, earlier, spoken)


class Graded(NamedTuple):
    fingerprint: str
    result: str
    feedback: str
    traits: str  # for comparing the class


class Grader:
    """Each worker has one: its own, or the copy that it was forked with."""

    def __init__(self, settings: Settings, template: TemplateLink | None = None) -> None:
        self._settings, self._template = settings, template
        use_packs(map(Path, settings.packs))  # a worker that is a new Python must know their files' names too
        self._catalog = Catalog(map(Path, settings.packs))
        self._sandbox: StudentSandbox | None = None

    def grade(self, task: Task) -> Graded | None:
        """None if the result that is already there still holds."""
        submission = read_submission(task.student)
        spoken = task.language or submission.language or self._settings.language
        code = digests(submission.files)
        fingerprint = _fingerprint(task.student, submission, code, self._settings._replace(language=spoken))
        if fingerprint == task.graded_as:
            return None
        files = {name: with_code_restored(name, data, self._catalog) for name, data in submission.files.items()}
        submission = within_limit(replace(submission, files=files))
        return self.get_ready().examine(
            submission.files,
            submission.data,
            partial(_graded, task, submission, spoken, self._settings.title, fingerprint, _work_digest(code)),
        )

    def get_ready(self) -> StudentSandbox:
        """Start and prove the sandbox, unless that has been done."""
        if self._sandbox:
            return self._sandbox
        settings, catalog = self._settings, self._catalog
        assigned = [Assigned(settings.title, settings.assignment)] if settings.is_from_file else []
        chapters, private = take_on(settings.assignment, catalog, assigned), list(map(Path, settings.private))
        sandbox = StudentSandbox(chapters, settings.seed, settings.confined, private, catalog, self._template)
        atexit.register(sandbox.__exit__)
        pages.warm_up()  # while the sandbox loads
        usual.warm_up(chapters)
        self._sandbox = sandbox.__enter__()
        return sandbox


def _graded(
    task: Task, submission: Submission, spoken: str, title: str | None, fingerprint: str, work_digest: str, work: Work
) -> Graded:
    """The record is the instructor's, and in English. Only the page is in the `spoken` language."""
    record = new_record(task.student, work)
    review = Review(submission, work)
    if fallen := fall(Scores.of(record), task.earlier):
        record["fell_from"], flag = fallen
        review.flags.insert(0, flag)
    record["flags"] = list(map(for_instructor, review.flags))
    record["remarks"] = list(map(str, review.remarks))
    record["other_chapters"] = review.other_chapters
    record["language"] = spoken
    record["kit_version"] = VERSION
    record["work"] = work_digest
    with language.speaking(spoken):
        feedback = pages.feedback(record, review, work, title)
    if with_mistake(work, CRASHED):
        fingerprint = ""  # the machine may have been at fault, so the next run tries again
    return Graded(fingerprint, json.dumps(record, ensure_ascii=False), feedback, traits.of_work(work, record))


def _work_digest(code: dict[str, str]) -> str:
    """The same code under other names is the same work."""
    return hashlib.sha256(" ".join(sorted(set(code.values()))).encode()).hexdigest()[:16]


def _fingerprint(student: Student, submission: Submission, code: dict[str, str], settings: Settings) -> str:
    sent = vars(submission) | {"files": code, "data": digests(submission.data)}
    rules = settings._replace(packs=[], private=[])  # a folder that has moved changes no result
    return hashlib.sha256(json.dumps([student.name, student.late, sent, rules]).encode()).hexdigest()
