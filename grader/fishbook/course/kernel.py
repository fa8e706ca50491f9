"""Run a notebook with nbgrader's Execute, for the graded cells that an instructor added to it."""

# mypy: disable-error-code="no-untyped-call"

import copy
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from fishbook.course.flags import flag


def run_own_cells(execute: Any, nb: Any, resources: Any, own: list[Any]) -> None:
    """Cells that have outputs are marked already. They keep them, so neither a crash nor the seed comes into it."""
    to_run = copy.copy(nb)  # it shares the other cells with `nb`
    to_run.cells = [new_code_cell("pass") if cell.get("outputs") else cell for cell in nb.cells]
    unfinished = {cell.id: cell for cell in own}
    record_errors = execute.on_cell_executed

    def on_cell_executed(**event: Any) -> None:
        record_errors(**event)
        unfinished.pop(event["cell"].id, None)

    execute.on_cell_executed = on_cell_executed
    problems = []
    try:
        execute.preprocess(to_run, resources)
    except (DeadKernelError, CellTimeoutError):
        problems.append("The kernel died or hung, so the instructor's own cells did not all run.")
    if warned := [cell.metadata.nbgrader.grade_id for cell in own if _only_warned(cell)]:
        problems.append(f"No test failed in {', '.join(warned)}, but nbgrader gives no points after a warning.")
    for cell in unfinished.values():  # nbgrader would give full marks to a cell with no output
        cell.outputs = [new_output("stream", name="stderr", text="This cell did not run to its end.")]
    nb.cells[:0] = [new_markdown_cell(flag(resources["nbgrader"], problem, execute.log)) for problem in problems]


def _only_warned(cell: Any) -> bool:
    has_warning = any(output.get("name") == "stderr" and "Warning" in output.text for output in cell.outputs)
    return has_warning and all(output.output_type != "error" for output in cell.outputs)
