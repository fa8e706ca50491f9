"""The step of autograde that stands in for nbgrader's Execute: it fills in the test cells, with no kernel."""

# mypy: disable-error-code="import-untyped, no-untyped-call"

import atexit
import json
import secrets
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution
from traitlets import Bool, Integer

from fishbook import folders, notebook
from fishbook.course import calls
from fishbook.course.cells import new_cell, new_notebook
from fishbook.course.kernel import run_own_cells
from fishbook.engine.exercise import Chapter, Exercise
from fishbook.engine.load.reading import CODE_LIMIT
from fishbook.engine.work import Work
from fishbook.examiner import Examiner

_running = ExitStack()


@lru_cache(maxsize=1)
def _examiner(chapter: Chapter, seed: int, confined: bool, course: Path) -> Examiner:
    """nbgrader makes its steps anew for each notebook, but one examiner serves a whole class."""
    _running.close()
    return _running.enter_context(Examiner([chapter], seed, confined, private=[course]))


@atexit.register
def close_examiner() -> None:
    _examiner.cache_clear()
    _running.close()


class CheckExercises(NbGraderPreprocessor):  # type: ignore[misc]
    seed = Integer(secrets.randbits(63), min=0, help="The private seed of the checks' inputs.").tag(config=True)
    confined = Bool(True, help="False lets students' code run with your own rights.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        code = [cell for cell in nb.cells if cell.cell_type == "code" and cell.source.strip()]
        tests: dict[Chapter, list[tuple[Any, Exercise]]] = {}
        own = []
        for cell in filter(is_grade, code):
            if not is_solution(cell) and (exercise := calls.checked_by(cell.source)):
                tests.setdefault(exercise.chapter, []).append((cell, exercise))
            else:
                own.append(cell)
        if own or not tests or not self.confined:
            why = "in a kernel: fishbook cannot grade all of its cells" if self.confined else "as configured"
            ids = resources["nbgrader"]
            self.log.warning("%s, %s runs UNCONFINED, %s.", ids["student"], ids["assignment"], why)
        if not tests:
            return Execute(parent=self.parent).preprocess(nb, resources)
        for number, cell in enumerate(code, start=1):
            cell.execution_count = number
        for chapter, cells in tests.items():
            self._mark(chapter, cells, _files(chapter, code, Path(resources["metadata"]["path"])))
        if own:
            run_own_cells(Execute(parent=self.parent), nb, resources, own)
        return nb, resources

    def _mark(self, chapter: Chapter, tests: list[tuple[Any, Exercise]], files: dict[str, bytes]) -> None:
        course = Path.cwd()  # nbgrader works from there
        try:
            with _examiner(chapter, self.seed, self.confined, course).work(files) as everything:
                work = Work(everything.marker, [notebook.NAME], [chapter])  # the other files are only for imports
                results = [work.result(exercise) for _, exercise in tests]
        except BaseException:
            close_examiner()  # the next student must not get a broken one
            raise
        for (cell, _), result in zip(tests, results, strict=True):
            points = cell.metadata.nbgrader.points
            score = {"text/plain": repr(notebook.score(result, points))}
            cell.outputs = [
                new_output("stream", name="stdout", text=notebook.verdict(result, points)),
                new_output("execute_result", score, execution_count=cell.execution_count),
            ]


def _files(chapter: Chapter, code: list[Any], folder: Path) -> dict[str, bytes]:
    """The notebook, and the modules beside it that it could import in a kernel."""
    # With nothing but code in it, the engine's cell numbers are those that the feedback shows.
    answers = new_notebook([new_cell("code", cell.source) for cell in code], chapter)
    modules = [path for path in folders.code_files(folder) if path.suffix == ".py"]
    files = {notebook.NAME.name: json.dumps(answers).encode()}
    for path in modules:
        with path.open("rb") as file:
            files[path.relative_to(folder).as_posix()] = file.read(CODE_LIMIT + 1)  # enough to be refused by name
    return files
