"""A notebook as it was handed out, from the gradebook. It puts a submitted one back into shape."""

from typing import Any

from fishbook.course import calls
from fishbook.course.cells import Json, new_cell, role
from fishbook.engine.exercise import Chapter


class Handout:
    def __init__(self, notebook: Any) -> None:
        """`notebook` is the gradebook's record. It has every cell that nbgrader tracks."""
        self.name: str = notebook.name
        self.chapter: Chapter | None = None  # stays None for an assignment that is not the kit's
        self.cells: dict[str, Json] = {}
        solutions = {cell.name for cell in notebook.solution_cells}
        tasks = {cell.name for cell in notebook.task_cells}
        points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
        for cell in notebook.source_cells:
            name = cell.name
            kinds = {"solution": name in solutions, "locked": cell.locked, "task": name in tasks}
            self.cells[name] = new_cell(cell.cell_type, cell.source, role(name, points=points.get(name), **kinds))
            if name in points and (exercise := calls.checked_by(cell.source)):
                self.chapter = exercise.chapter

    def restore(self, submitted: list[Json]) -> list[Json]:
        """The student's cells in their order, with each tracked cell there once, in the role that it was given.

        Of a submitted cell only its kind, text, pictures and name are used, so no other damage can stop nbgrader.
        """
        names = [_name(cell) for cell in submitted]
        last = {name: index for index, name in enumerate(names) if name in self.cells}
        cells: list[Json] = []
        missing = self._missing_after(set(last))
        cells += missing.get(None, [])
        for index, (name, cell) in enumerate(zip(names, submitted, strict=True)):
            is_tracked = last.get(name) == index  # other copies become ordinary cells
            cells.append(_clean(cell, self.cells[name]["metadata"]["nbgrader"] if is_tracked else None))
            cells += missing.get(name, []) if is_tracked else []
        return cells + missing.get("", [])

    def _missing_after(self, present: set[str]) -> dict[str | None, list[Json]]:
        """Deleted cells, by the cell that they follow. None stands for the start, and "" for the end."""
        missing: dict[str | None, list[Json]] = {}
        previous = None
        for name, cell in self.cells.items():
            kinds = cell["metadata"]["nbgrader"]
            if name in present:
                previous = name
            elif kinds["solution"] and not kinds["grade"]:
                previous = previous or ""  # the answer may be in another cell, which a new stub would override
            else:
                missing.setdefault(previous, []).append(cell)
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
