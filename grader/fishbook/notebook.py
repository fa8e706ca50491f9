"""The call in a course notebook's test cells. It needs IPython, in which it runs, but not nbgrader."""

import io
import os
import re
import sys
from collections.abc import Iterable
from contextlib import redirect_stderr, suppress
from pathlib import Path, PurePath

import click

from fishbook import report
from fishbook.engine import catalog
from fishbook.engine.load import reading
from fishbook.engine.load.clock import skip_breakpoints
from fishbook.engine.load.library import Library
from fishbook.engine.load.source import Source
from fishbook.engine.marking import Marker
from fishbook.engine.results import Result
from fishbook.engine.work import Work
from fishbook.errors import FishbookError

NAME = PurePath("this notebook.ipynb")


class Score(float):
    """nbgrader reads the points from a cell's printed value, which `%precision` would round for a plain float."""

    def __repr__(self) -> str:
        return float.__repr__(self)


def check(name: str, points: float | None = None) -> Score | None:
    """Check one exercise, such as "ch03.softmax", and say how it went.

    The result is the points earned. For a pass it is None, which nbgrader takes as all that the cell is worth.
    """
    exercise = catalog.find(name)
    points = exercise.points if points is None else points
    nbgrader_step = os.environ.get("NBGRADER_EXECUTION")
    cells = _cells_run()
    if nbgrader_step:
        cells = _whole_notebook(cells)
        skip_breakpoints()
    library = Library()
    library.add(Source(NAME, reading.Document(cells, exercise.chapter.id)))
    with redirect_stderr(io.StringIO()):  # nbgrader gives no points to a cell that writes there
        result = Work(Marker(library), [NAME], [exercise.chapter]).result(exercise)
    if result.status == "missing" and not nbgrader_step:
        result.notes.append("A check sees only the cells that you have run. Run the cell with your answer first.")
    passed = result.status == "passed"
    # Of a cell that fails, `nbgrader validate` shows only what it wrote to stderr.
    print(verdict(result, points), end="", file=sys.stderr if nbgrader_step == "validate" and not passed else None)
    return None if passed else score(result, points)


def score(result: Result, points: float) -> Score:
    # A hair above the cell's points would make nbgrader give up on the whole submission.
    return Score(points if result.share == 1 else min(round(points * result.share, 2), points))


def verdict(result: Result, points: float) -> str:
    """The terminal's words. A cell goes by the number in brackets that Jupyter shows beside it."""
    lines = [*report.details(result), report.Line(f"{score(result, points):g} of {points:g} points")]
    # Jupyter shows a bold colour darker, and plain yellow is hard to read on white.
    text = "".join(f"{click.style(text, fg=colour, bold=True) if colour else text}\n" for text, colour in lines)
    text = re.sub(rf"{re.escape(NAME.name)}, cell (\d+)", r"cell [\1]", text)
    return text.replace(f"    {NAME}", "").replace(NAME.name, "This notebook")


def in_running_order(texts: Iterable[str]) -> list[reading.Cell]:
    """Cells of code, with the numbers that they get when a new kernel runs them all."""
    return [reading.notebook_cell(number, text) for number, text in enumerate(filter(str.strip, texts), start=1)]


def _cells_run() -> list[reading.Cell]:
    """All that this kernel was given, even the cells that failed: their mistakes are the ones to explain."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        raise FishbookError("check() works in a notebook. In a terminal, run: fishbook check FILE")
    return [reading.notebook_cell(number, text) for _, number, text in shell.history_manager.get_range()]


def _whole_notebook(so_far: list[reading.Cell]) -> list[reading.Cell]:
    """nbgrader runs a saved file from the top. All of that file counts, with any helper that stands further down."""
    start = [cell.text.strip() for cell in so_far if cell.text.strip()]
    candidates = set()
    for path in Path.cwd().glob("*.ipynb"):
        with suppress(OSError, reading.Unreadable):
            cells = in_running_order(cell.text for cell in reading.read(path.name, path.read_bytes()).cells)
            if [cell.text.strip() for cell in cells[: len(start)]] == start:
                candidates.add(tuple(cells))
    return list(candidates.pop()) if len(candidates) == 1 else so_far
