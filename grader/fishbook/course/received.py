"""All that one student handed in, and which of it is the notebook that the grader and the student will see."""

# mypy: disable-error-code="no-untyped-call"

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import nbformat

from fishbook.basics.words import Words, say
from fishbook.course.cells import Json, new_notebook
from fishbook.course.handout import Handout
from fishbook.engine import notebook_cells
from fishbook.submissions import digests, read_folder, within_limit
from fishbook.workspace.folders import is_clutter


class Copy(NamedTuple):
    """One notebook file, put back into the shape of its handout."""

    name: str
    cells: list[Json]
    problem: Words | None
    submitted_code: list[str]  # the code cells as they were handed in


class Received:
    def __init__(self, folder: Path, handout: Handout, all_handouts: Sequence[Handout]) -> None:
        self.folder, self.handout = folder, handout
        self.submission = within_limit(read_folder(folder))
        self.code = dict(self.submission.files)  # without the assignment's other notebooks
        copies, unlike = [], []
        for name in [name for name in self.code if name.lower().endswith(".ipynb")]:
            cells, problem = notebook_cells(name, self.code[name])
            likeness = {other.name: other.likeness(PurePath(name).stem, cells) for other in all_handouts}
            if likeness[handout.name] < max(likeness.values()):
                del self.code[name]
            elif any(likeness[handout.name]):
                copies.append(self._restored(name, cells, problem))
            elif len(all_handouts) == 1:
                unlike.append(self._restored(name, cells, problem))
        nothing = Copy("", handout.restore([]), say("{file} was not handed in.", file=f"{handout.name}.ipynb"), [])
        candidates = copies or unlike
        self.shown, *self.other_copies = sorted(candidates or [nothing], key=self._merit, reverse=True)

    @property
    def digest(self) -> str:
        """It stays the same for as long as the code and the written answers do."""
        return hashlib.sha256(json.dumps(digests(self.code), sort_keys=True).encode()).hexdigest()

    def rivals(self) -> list[Copy]:
        """The other copies that hold an answer which the shown one does not."""
        shown = self.handout.answers(self.shown.cells).items()
        return [copy for copy in self.other_copies if self.handout.answers(copy.cells).items() - shown]

    def _restored(self, name: str, submitted: list[Json], problem: Words | None) -> Copy:
        handout = self.handout
        try:
            cells = handout.restore(submitted)
            nbformat.validate(new_notebook(cells, handout.chapter))
        except (AttributeError, KeyError, TypeError, nbformat.ValidationError):
            return Copy(name, handout.restore([]), say("{file} has a cell that Jupyter cannot read.", file=name), [])
        if not problem and handout.cells and not handout.shared_cells(submitted):
            problem = say("{file} has none of the cells that were handed out. It may be the wrong file.", file=name)
        code = ["".join(cell["source"]) for cell in submitted if cell["cell_type"] == "code"]
        return Copy(name, cells, problem, code)

    def _merit(self, copy: Copy) -> tuple[int, bool, bool, float, bool]:
        """The most answers, then the newest. In an instructor's own assignment, the right name beats a newer copy."""
        path = self.folder / copy.name
        has_the_name = copy.name == f"{self.handout.name}.ipynb"
        saved = path.stat().st_mtime if path.exists() else 0  # it may lie in a zip
        answers = len(self.handout.answers(copy.cells))
        return answers, not copy.problem, has_the_name and not self.handout.chapter, saved, has_the_name


def files_below(folder: Path) -> dict[str, Path]:
    """By relative path. A link is left out, since it may point at the course's own files."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in names):
            if path.is_file() and not path.is_symlink():
                found[path.relative_to(folder).as_posix()] = path
    return found
