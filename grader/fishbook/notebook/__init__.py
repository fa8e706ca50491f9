"""The call in a course notebook's test cells. It needs IPython, in which it runs, but not nbgrader."""

import io
import os
import sys
from contextlib import redirect_stderr, suppress
from pathlib import Path

from fishbook.authoring import FishbookError, Item, say
from fishbook.engine import Checker, CodeFiles, Result, Source, Work, skip_breakpoints
from fishbook.engine.load import reading
from fishbook.report import command
from fishbook.report.notebook import NAME, Score, score, verdict
from fishbook.workspace.packs import installed_catalog


def check(name: str, points: float | None = None) -> Score | None:
    """Check one exercise, such as "ch03.softmax", and say how it went.

    The result is the points earned. For a pass it is None, which nbgrader takes as all that the cell is worth.
    """
    exercise = installed_catalog().find(name)
    points = exercise.points if points is None else points
    nbgrader_step = os.environ.get("NBGRADER_EXECUTION")
    so_far = reading.Document(_cells_run(), exercise.chapter.id)
    saved = _saved_notebooks(so_far) if nbgrader_step else []
    if nbgrader_step:
        skip_breakpoints()
    # If copies lie side by side, any of them may be the one that is running. Success must then hold for each.
    result = min((_result(document, exercise) for document in saved or [so_far]), key=lambda result: result.share)
    if result.status == "missing" and not nbgrader_step:
        result.notes.append("A check sees only the cells that you have run. Run the cell with your answer first.")
    passed = result.status == "passed"
    # Of a cell that fails, `nbgrader validate` shows only what it wrote to stderr.
    print(verdict(result, points), end="", file=sys.stderr if nbgrader_step == "validate" and not passed else None)
    return None if passed else score(result, points)


def _result(document: reading.Document, exercise: Item) -> Result:
    code_files = CodeFiles(installed_catalog())
    code_files.add(Source(NAME, document))
    with redirect_stderr(io.StringIO()):  # nbgrader gives no points to a cell that writes there
        return Work(Checker(code_files), [NAME], [exercise.chapter]).result(exercise)


def _cells_run() -> list[reading.Cell]:
    """All that this kernel was given, even the cells that failed: their mistakes are the ones to explain."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        wording = "check() works in a notebook. In a terminal, run: {command}"
        raise FishbookError(say(wording, command=command("check FILE")))
    return [reading.notebook_cell(number, text) for _, number, text in shell.history_manager.get_range()]


def _saved_notebooks(so_far: reading.Document) -> list[reading.Document]:
    """The files that nbgrader may be running. As for any grader, what stands further down counts if it helps."""
    start = [cell.text.strip() for cell in so_far.cells if cell.text.strip()]
    found = {}
    for path in sorted(Path.cwd().glob("*.ipynb")):
        with suppress(OSError, reading.Unreadable):
            saved = reading.read(path.name, path.read_bytes())
            code = [cell for cell in saved.cells if cell.text.strip()]
            if [cell.text.strip() for cell in code[: len(start)]] == start:
                found[tuple(cell.text for cell in code)] = _as_run(saved)._replace(chapter_id=so_far.chapter_id)
    return list(found.values())


def _as_run(saved: reading.Document) -> reading.Document:
    """With the numbers that its cells get when a new kernel runs them all."""
    code = [cell for cell in saved.cells if cell.text.strip()]
    cells = [cell._replace(number=number) for number, cell in enumerate(code, start=1)]
    tests = tuple((tested, sum((cell.number or 0) <= last for cell in code)) for tested, last in saved.tests)
    return saved._replace(cells=cells, tests=tests)
