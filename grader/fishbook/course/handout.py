"""A notebook as it was handed out, from the gradebook. It puts a submitted one back into shape."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from fishbook.course import calls
from fishbook.course.cells import Json, new_cell, role
from fishbook.engine.exercise import Chapter

START, END = "<start>", "<end>"


class Handout(NamedTuple):
    name: str
    chapter: Chapter
    cells: dict[str, Json]  # those that nbgrader tracks, in order, by name

    @classmethod
    def of(cls, notebook: Any) -> "Handout | None":
        """From the gradebook's record of a notebook. None if it is not one of the kit's."""
        solutions = {cell.name for cell in notebook.solution_cells}
        tasks = {cell.name for cell in notebook.task_cells}
        points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
        cells, chapter = {}, None
        for cell in notebook.source_cells:
            name = cell.name
            kinds = {"solution": name in solutions, "locked": cell.locked, "task": name in tasks}
            cells[name] = new_cell(cell.cell_type, cell.source, role(name, points=points.get(name), **kinds))
            if name in points and (exercise := calls.checked_by(cell.source)):
                chapter = exercise.chapter
        return cls(notebook.name, chapter, cells) if chapter else None

    def shares_cells_with(self, submitted: list[Json]) -> bool:
        return any(_name(cell) in self.cells for cell in submitted)

    def restore(self, submitted: list[Json]) -> list[Json]:
        """The student's cells in their order, with each tracked cell there once, in the role that it was given.

        Of a submitted cell only its kind, text, pictures and name are used, so no other damage can stop nbgrader.
        """
        last_copies = {_name(cell): cell for cell in submitted if _name(cell) in self.cells}
        missing = self._missing_after(last_copies)
        cells = missing[START]
        for cell in submitted:
            if last_copies.get(name := _name(cell)) is not cell:
                cells.append(_clean(cell, None))
                continue
            original = self.cells[name]
            kinds = original["metadata"]["nbgrader"]
            is_given_code = original["cell_type"] == "code" and kinds["locked"] and not kinds["grade"]
            if is_given_code and "".join(cell["source"]).strip() != original["source"].strip():
                # nbgrader will put the original back. An import that the student added there must still count.
                cells.append(_clean(cell, None))
            cells += [_clean(cell, kinds), *missing[name]]
        return cells + missing[END]

    def _missing_after(self, present: Collection[str]) -> dict[str, list[Json]]:
        """Deleted cells, by the name of the cell that they should follow."""
        missing = defaultdict(list)
        previous = START
        for name, cell in self.cells.items():
            kinds = cell["metadata"]["nbgrader"]
            if name in present:
                previous = name
            elif kinds["grade"] or not kinds["solution"]:  # but no stub: it would override an answer in another cell
                missing[previous].append(cell)
            elif previous == START:
                previous = END  # the tests go below the student's own cells
        return missing


def _name(cell: Json) -> str:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}}:
            return name
    return ""


def _clean(cell: Json, role: Json | None) -> Json:
    kind = cell["cell_type"] if cell["cell_type"] in ("code", "markdown") else "raw"
    text = "".join(cell["source"]).encode(errors="replace").decode()  # half an emoji cannot be saved
    pictures = {"attachments": cell["attachments"]} if kind == "markdown" and cell.get("attachments") else {}
    return new_cell(kind, text, role) | pictures
