"""Fill in the kit's test cells. As in `fishbook grade`, all files are read, and an exercise's best version counts."""

# mypy: disable-error-code="no-untyped-call"

import json
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any

from nbformat.v4 import new_output

from fishbook import notebook
from fishbook.submissions import Submission
from fishbook.grade.review import with_mistake
from fishbook.grade.strays import Strays, lost_in
from fishbook.submissions.copied import copied
from fishbook.course import calls
from fishbook.course.cells import new_cell, new_notebook
from fishbook.course.flags import Flag
from fishbook.course.received import Received
from fishbook.authoring import Exercise
from fishbook.engine.load.reading import MEGABYTE
from fishbook.engine.results import Result
from fishbook.engine.work import Work
from fishbook.sandbox.students_code import StudentSandbox

MOST_DATA = 200 * MEGABYTE


def mark(
    examiner: StudentSandbox,
    tests: list[tuple[Any, Exercise]],
    code: list[Any],
    received: Received,
    beside: dict[str, Path],
    given: set[str],
) -> list[Flag]:
    """`code` is all the code cells, `beside` the files beside the notebook, and `given` the instructor's among them."""
    [chapter] = examiner.chapters
    texts = [cell.source for cell in code]
    # With nothing but code in it, the engine's cell numbers are those that the feedback shows.
    answers = new_notebook([new_cell("code", text) for text in texts], chapter)
    name = (PurePath(received.shown.name).parent / notebook.NAME).as_posix()
    files = {name: json.dumps(answers).encode()} | received.code
    if _without_checks(received.shown.submitted_code) == _without_checks(texts):
        files.pop(received.shown.name, None)  # or else it counts too, as the student saw it
    files |= {module: beside[module].read_bytes() for module in given if module.endswith(".py")}
    with examiner.work(files, received.submission.data | _data(beside, files)) as everything:
        own = {path: data for path, data in files.items() if path not in given}
        work = Work(everything.checker, map(PurePath, own), [chapter])
        for cell, exercise in tests:
            _write(cell, work.result(exercise))
        findings = list(_findings(work, own, received.submission))
    # A finding counts the kit's points, which the instructor may have changed.
    scale = {exercise.id: cell.metadata.nbgrader.points / (exercise.points or 1) for cell, exercise in tests}
    flags = []
    for reason, at_stake, advice in findings:
        points = round(sum(lost * scale.get(exercise_id, 0) for exercise_id, lost in at_stake.items()), 2)
        if points and reason != received.shown.problem:  # that one has a flag of its own
            flags.append(Flag(points, reason.replace(name, received.shown.name), advice))
    return flags


def _without_checks(texts: list[str]) -> list[str]:
    return [text.strip() for text in texts if text.strip() and not calls.checked_by(text)]


def _data(beside: dict[str, Path], code: dict[str, bytes]) -> dict[str, bytes]:
    """Smallest first, so that a huge file cannot use up the room."""
    data, room = {}, MOST_DATA
    for size, name in sorted((path.stat().st_size, name) for name, path in beside.items()):
        if name not in code and not name.endswith(".ipynb") and size <= room:
            data[name] = beside[name].read_bytes()
            room -= size
    return data


def _write(cell: Any, result: Result) -> None:
    points = cell.metadata.nbgrader.points
    # nbgrader reads the plain text. A page shows the HTML, since the verdict gives the points already.
    score = notebook.score(result, points)
    forms = {"text/plain": repr(score), "text/html": score._repr_html_()}
    cell.outputs = [new_output("stream", name="stdout", text=notebook.verdict(result, points))]
    if result.status != "passed":  # with no result, a cell earns all that it is worth
        cell.outputs.append(new_output("execute_result", forms, execution_count=cell.execution_count))


def _findings(work: Work, files: dict[str, bytes], sent: Submission) -> Iterator[tuple[str, Mapping[str, float], str]]:
    """What is wrong, the points at stake by exercise, and what to do."""
    yield from Strays(work, files).flags()
    if sent.flags and sent.files:
        unanswered = [result.item for result in work.results() if not result.checks]
        yield " ".join(sent.flags), lost_in(work, unanswered), "Ask for the work as a notebook."
    if borrowed := {exercise.id: exercise.points for exercise in with_mistake(work, "calls-the-reference")}:
        yield (
            f"These answers run the kit's own solution, and earn nothing: {', '.join(borrowed)}.",
            borrowed,
            "Read them.",
        )
    if copies := {exercise.id: work.result(exercise).points for exercise in copied(work)}:
        yield (
            f"These answers look like the kit's solutions: {', '.join(copies)}.",
            copies,
            "Decide if their points stay.",
        )
