"""Fill in the kit's test cells. As in `fishbook grade`, all files are read, and an exercise's best version counts."""

# mypy: disable-error-code="no-untyped-call"

import json
from pathlib import Path, PurePath
from typing import Any

from nbformat.v4 import new_output

from fishbook import notebook
from fishbook.copied import copied
from fishbook.course import calls
from fishbook.course.cells import new_cell, new_notebook
from fishbook.course.flags import Flag
from fishbook.course.received import Received
from fishbook.engine.exercise import Exercise
from fishbook.engine.load.reading import MEGABYTE
from fishbook.engine.results import Result
from fishbook.engine.work import Work
from fishbook.examiner import Examiner

MOST_DATA = 200 * MEGABYTE


def mark(
    examiner: Examiner,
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
    with examiner.work(files, _data(beside, files)) as everything:
        work = Work(everything.marker, [PurePath(path) for path in files if path not in given], [chapter])
        for cell, exercise in tests:
            _write(cell, work.result(exercise))
        return _flags(work, {exercise: cell.metadata.nbgrader.points for cell, exercise in tests})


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
    score = {"text/plain": repr(notebook.score(result, points)), "text/html": "<span></span>"}
    cell.outputs = [new_output("stream", name="stdout", text=notebook.verdict(result, points))]
    if result.status != "passed":  # with no result, a cell earns all that it is worth
        cell.outputs.append(new_output("execute_result", score, execution_count=cell.execution_count))


def _flags(work: Work, worth: dict[Exercise, float]) -> list[Flag]:
    def flag(exercises: list[Exercise], reason: str, advice: str) -> None:
        if points := sum(worth.get(exercise, 0) for exercise in exercises):
            flags.append(Flag(points, reason.format(", ".join(exercise.id for exercise in exercises)), advice))

    flags: list[Flag] = []
    results = [work.result(exercise) for exercise in worth]
    borrowed = [r.exercise for r in results if any(check.mistake == "calls-the-reference" for check in r.checks)]
    flag(borrowed, "These answers run the kit's own solution, and earn nothing: {}.", "Read those answers.")
    flag(
        copied(work),
        "These answers look like the kit's solutions: {}.",
        "They have their points: decide if that stays.",
    )
    return flags
