"""Read submissions for autograde, so that a student's accident ends in a fair score or a flag."""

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
from fishbook.course.cells import Json, new_notebook
from fishbook.course.flags import flag
from fishbook.course.grading import CheckExercises
from fishbook.course.handout import Handout
from fishbook.engine.exercise import Chapter
from fishbook.engine.load import reading
from fishbook.engine.load.library import Library


class SubmissionReader(NotebookExporter):
    """Its parent, nbgrader's Autograde, makes one for each run, after finding the submissions."""

    parent: Any

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.optimistic_validation = True  # check the format after the last step, not after each
        self._handouts: dict[str, dict[str, Handout]] = {}
        for found in self.parent.assignments.values():
            ids = self.parent.init_single_notebook_resources(found[0])["nbgrader"]
            for handout in self._handed_out(ids).values():
                found += self._copy_misnamed(handout, list(map(Path, found)), ids)
        if any(self._handouts.values()) and CheckExercises(parent=self).confined:
            try:
                require_confinement("set c.CheckExercises.confined = False in nbgrader_config.py")
            except ConfinementUnavailable as refusal:
                self.log.error("%s", refusal)
                raise NbGraderException(str(refusal)) from None

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        ids = resources["nbgrader"]
        handout = self._handed_out(ids).get(ids["notebook"])
        if not handout or not handout.chapter or filename not in self.parent.notebooks:  # or it is already sanitised
            return super().from_filename(filename, resources, **options)
        path, problems = Path(filename), []
        try:
            notebook = _restored(path, handout, handout.chapter)
        except reading.Unreadable as problem:
            notebook = new_notebook(handout.restore([]), handout.chapter)
            problems.append(f"Nothing could be graded. {problem}")
        if others := [other.name for other in _rivals(path, handout.chapter, self._handed_out(ids))]:
            problems.append(f"{path.name} was graded, but there is different work in {', '.join(others)}.")
        notes = [flag(ids, problem, self.log) for problem in problems]
        notebook = new_notebook(notes + notebook["cells"], handout.chapter)
        return self.from_notebook_node(nbformat.from_dict(notebook), resources, **options)

    def _handed_out(self, ids: Json) -> dict[str, Handout]:
        """The kit's notebooks in an assignment, by name."""
        if ids["assignment"] not in self._handouts:
            handouts = []
            with Gradebook(ids["db_url"], self.parent.coursedir.course_id) as gradebook, suppress(MissingEntry):
                handouts = list(map(Handout, gradebook.find_assignment(ids["assignment"]).notebooks))
            self._handouts[ids["assignment"]] = {handout.name: handout for handout in handouts if handout.chapter}
        return self._handouts[ids["assignment"]]

    def _copy_misnamed(self, handout: Handout, found: list[Path], ids: Json) -> list[str]:
        """nbgrader knows a notebook by its name alone, so `ch03 (1).ipynb` gets a copy with the right one."""
        expected = found[0].with_name(f"{handout.name}.ipynb")
        strays = [path for path in found if path.stem not in self._handed_out(ids)]
        if expected.exists() or not strays:
            return []
        likeliest = max(strays, key=lambda path: (_is_of(handout.chapter, path), path.stat().st_mtime, path.name))
        if len(self._handed_out(ids)) > 1 and not _is_of(handout.chapter, likeliest):
            return []
        self.log.warning("%s is graded as %s", likeliest, expected.name)
        shutil.copy(likeliest, expected, follow_symlinks=False)
        return [str(expected)]


def _restored(path: Path, handout: Handout, chapter: Chapter) -> Json:
    if problem := Library().source(path).problem:
        raise reading.Unreadable(problem)
    try:
        notebook = new_notebook(handout.restore(json.loads(path.read_bytes())["cells"]), chapter)
        nbformat.validate(notebook)
    except (KeyError, TypeError, nbformat.ValidationError) as error:
        raise reading.Unreadable(f"{path.name} has a cell that is not in Jupyter's format.") from error
    return notebook


def _is_of(chapter: Chapter | None, path: Path) -> bool:
    return chapter is not None and Library().source(path).course_chapter_id == chapter.id


def _rivals(graded: Path, chapter: Chapter, known: dict[str, Handout]) -> list[Path]:
    """Other copies of the notebook that differ from it. One of them may be what the student meant to hand in."""
    others = [path for path in sorted(graded.parent.glob("*.ipynb")) if path.stem not in known]
    return [path for path in others if _is_of(chapter, path) and path.read_bytes() != graded.read_bytes()]
