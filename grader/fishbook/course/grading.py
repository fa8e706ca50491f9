"""The step of autograde that stands in for nbgrader's Execute: it fills in the test cells, with no kernel."""

import atexit
import json
import secrets
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution
from traitlets import Bool, Integer

from fishbook import notebook
from fishbook.course import calls
from fishbook.course.cells import new_cell, new_notebook
from fishbook.course.flags import flag
from fishbook.engine.exercise import Chapter, Exercise
from fishbook.examiner import Examiner

_running = ExitStack()
atexit.register(_running.close)


@lru_cache(maxsize=1)
def _examiner(chapter: Chapter, seed: int, confined: bool, course: Path) -> Examiner:
    """nbgrader makes its steps anew for each notebook, but one examiner serves a whole class."""
    _running.close()
    return _running.enter_context(Examiner([chapter], seed, confined, private=[course]))


class CheckExercises(NbGraderPreprocessor):  # type: ignore[misc]
    seed = Integer(secrets.randbits(63), min=0, help="The private seed of the checks' inputs.").tag(config=True)
    confined = Bool(True, help="False lets students' code run with your own rights.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        code = [cell for cell in nb.cells if cell.cell_type == "code" and cell.source.strip()]
        graded = [
            (cell, None if is_solution(cell) else calls.checked_by(cell.source)) for cell in filter(is_grade, code)
        ]
        tests = [(cell, exercise) for cell, exercise in graded if exercise]
        own = [cell for cell, exercise in graded if not exercise]
        for number, cell in enumerate(code, start=1):
            cell.execution_count = number
        for chapter in dict.fromkeys(exercise.chapter for _, exercise in tests):
            self._mark(chapter, code, [test for test in tests if test[1].chapter is chapter])
        if own or not tests:
            self._execute(nb, resources, [cell for cell, _ in tests], own)
        return nb, resources

    def _mark(self, chapter: Chapter, code: list[Any], tests: list[tuple[Any, Exercise]]) -> None:
        # With nothing but code in it, the engine's cell numbers are those that the feedback shows.
        answers = json.dumps(new_notebook([new_cell("code", cell.source) for cell in code], chapter)).encode()
        examiner = _examiner(chapter, self.seed, self.confined, Path.cwd())
        try:
            with examiner.work({notebook.NAME.name: answers}) as work:
                results = [work.result(exercise) for _, exercise in tests]
        except BaseException:
            _examiner.cache_clear()  # the formgrader lives on, and must not keep a broken one
            raise
        for (cell, _), result in zip(tests, results, strict=True):
            points = cell.metadata.nbgrader.points
            score = {"text/plain": repr(notebook.score(result, points))}
            cell.outputs = [
                nbformat.v4.new_output("stream", name="stdout", text=notebook.verdict(result, points)),
                nbformat.v4.new_output("execute_result", score, execution_count=cell.execution_count),
            ]

    def _execute(self, nb: Any, resources: Any, marked: list[Any], own: list[Any]) -> None:
        """Run the notebook in a kernel for the instructor's own tests. The private seed never gets there."""
        ids = resources["nbgrader"]
        self.log.warning(
            "%s, %s runs UNCONFINED in a kernel, because it has graded cells that are not fishbook's.",
            ids["student"],
            ids["assignment"],
        )
        skipped = {id(cell) for cell in marked}
        # The other cells are shared, so their outputs land in `nb`.
        run = nbformat.NotebookNode(nb)
        run.cells = [nbformat.v4.new_code_cell("pass") if id(cell) in skipped else cell for cell in nb.cells]
        unfinished = {id(cell): cell for cell in own}
        execute = Execute(parent=self.parent)
        record_errors = execute.on_cell_executed

        def on_cell_executed(**event: Any) -> None:
            record_errors(**event)
            unfinished.pop(id(event["cell"]), None)

        execute.on_cell_executed = on_cell_executed
        try:
            execute.preprocess(run, resources)
        except (DeadKernelError, CellTimeoutError):
            note = flag(ids, "The kernel died or hung, so the graded cells after that point did not run.", self.log)
            nb.cells.insert(0, nbformat.v4.new_markdown_cell(note["source"]))
        for cell in unfinished.values():  # nbgrader would give full marks to a cell with no output
            cell.outputs = [nbformat.v4.new_output("stream", name="stderr", text="This cell did not run to its end.")]
