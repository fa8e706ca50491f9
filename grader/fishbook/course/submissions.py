"""Read submissions for autograde, so that a student's accident ends in a fair score or a flag."""

# mypy: disable-error-code="import-untyped, no-untyped-call"

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters.base import NbGraderException

from fishbook.confinement import ConfinementUnavailable, require_confinement
from fishbook.course.cells import Json, new_cell, new_notebook
from fishbook.course.flags import flag
from fishbook.course.grading import CheckExercises
from fishbook.course.handout import Handout
from fishbook.engine.load.library import Library


class SubmissionReader(NotebookExporter):
    """Its parent, nbgrader's Autograde, makes one for each run: after finding the submissions, before changing any."""

    parent: Any

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.optimistic_validation = True  # check the format after the last step, not after each
        self._handouts: dict[str, dict[str, Handout]] = {}
        submissions = [(found, self._handed_out(found[0])) for found in self.parent.assignments.values()]
        if any(self._handouts.values()) and CheckExercises(parent=self).confined:
            try:
                require_confinement("set c.CheckExercises.confined = False in nbgrader_config.py")
            except ConfinementUnavailable as refusal:
                self.log.error("%s", refusal)
                raise NbGraderException(str(refusal)) from None
        for found, handouts in submissions:
            for handout in handouts.values():
                self._copy_misnamed(found, handout, handouts)

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        path = Path(filename)
        is_submitted = filename in self.parent.notebooks  # each comes by again once it is sanitised
        handouts = self._handed_out(filename) if is_submitted else {}
        if path.stem not in handouts:
            return super().from_filename(filename, resources, **options)
        handout = handouts[path.stem]
        cells, problems = _restored(path, handout)
        if rivals := [other.name for other in _strays(path.parent, handouts) if _is_rival(other, path, handout)]:
            problems.append(f"{path.name} was graded, but there is different work in {', '.join(rivals)}.")
        notes = [new_cell("markdown", flag(resources["nbgrader"], problem, self.log)) for problem in problems]
        notebook = nbformat.from_dict(new_notebook(notes + cells, handout.chapter))
        return self.from_notebook_node(notebook, resources, **options)

    def _handed_out(self, submitted: str) -> dict[str, Handout]:
        """The kit's notebooks, by name, in the assignment that a submitted file belongs to."""
        ids = self.parent.init_single_notebook_resources(submitted)["nbgrader"]
        if ids["assignment"] not in self._handouts:
            handouts = []
            with Gradebook(ids["db_url"], self.parent.coursedir.course_id) as gradebook, suppress(MissingEntry):
                handouts = list(map(Handout.of, gradebook.find_assignment(ids["assignment"]).notebooks))
            self._handouts[ids["assignment"]] = {handout.name: handout for handout in handouts if handout}
        return self._handouts[ids["assignment"]]

    def _copy_misnamed(self, found: list[str], handout: Handout, handouts: dict[str, Handout]) -> None:
        """nbgrader knows a notebook by its name alone, so `ch03 (1).ipynb` gets a copy with the right one."""
        expected = Path(found[0]).with_name(f"{handout.name}.ipynb")
        strays = [] if expected.exists() else _strays(expected.parent, handouts)
        likely = [path for path in strays if _is_of(handout, path)] or strays * (len(handouts) == 1)
        if likely:
            try:
                newest = max(likely, key=lambda path: path.stat().st_mtime)
                shutil.copyfile(newest, expected)
            except OSError as error:
                self.log.error("%s is missing, and no other notebook could be copied there: %s", expected, error)
            else:
                self.log.warning("%s is graded as %s", newest, expected.name)
                found.append(str(expected))


def _restored(path: Path, handout: Handout) -> tuple[list[Json], list[str]]:
    """The cells to grade, and what the instructor should know about them."""
    if problem := Library().source(path).problem:
        return handout.restore([]), [f"Nothing could be graded: {problem}"]
    submitted = json.loads(path.read_bytes())["cells"]
    try:
        cells = handout.restore(submitted)
        nbformat.validate(new_notebook(cells, handout.chapter))
    except (KeyError, TypeError, nbformat.ValidationError):
        return handout.restore([]), [f"Nothing could be graded: {path.name} has a cell that Jupyter cannot read."]
    if not handout.shares_cells_with(submitted):
        return cells, [f"{path.name} was graded, but it has none of the cells handed out. It may be the wrong file."]
    return cells, []


def _strays(folder: Path, handouts: dict[str, Handout]) -> list[Path]:
    return [path for path in sorted(folder.glob("*.ipynb")) if path.stem not in handouts and path.name[0] != "."]


def _is_of(handout: Handout, path: Path) -> bool:
    return Library().source(path).course_chapter_id == handout.chapter.id


def _is_rival(other: Path, graded: Path, handout: Handout) -> bool:
    """Could this be the notebook that the student meant to hand in?"""
    return _is_of(handout, other) and _code(other) != _code(graded)


def _code(path: Path) -> list[str]:
    return [cell.text for cell in Library().source(path).cells.values() if cell.text.strip()]
