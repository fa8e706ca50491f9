"""nbgrader's step that saves the scores waits for the disk after each cell, which takes longer than the marking."""

# mypy: disable-error-code="import-untyped"

from typing import Any

from nbgrader.preprocessors import SaveAutoGrades


class SaveAutoGradesAtOnce(SaveAutoGrades):  # type: ignore[misc]
    """The same scores and comments, in one transaction for each notebook."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        self._cell_count = len(nb.cells)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        database = self.gradebook.db  # opened for this notebook alone
        database.commit = database.flush
        super().preprocess_cell(cell, resources, index)
        if index == self._cell_count - 1:
            del database.commit
            database.commit()
        return cell, resources
