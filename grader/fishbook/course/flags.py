"""Make sure that the instructor hears of a submission whose score may not be fair."""

# mypy: disable-error-code="import-untyped"

from logging import Logger
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from fishbook.course.cells import Json
from fishbook.course.prose import markdown


def flag(ids: Json, reason: str, log: Logger) -> str:
    """Flag a notebook in the formgrader and in the log. Returns Markdown that says why, for the top of the notebook."""
    log.warning("FLAGGED %s, %s: %s", ids["student"], ids["assignment"], reason)
    with Gradebook(ids["db_url"]) as gradebook:
        gradebook.find_submission_notebook(ids["notebook"], ids["assignment"], ids["student"]).flagged = True
        gradebook.db.commit()
    return f"**Flagged for the instructor.** {markdown(reason)}"


class ExportWithFlags(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's own CSV file, which has no column for flags, and a warning for each flag that is still set."""

    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        for assignment in gradebook.assignments:
            for submission in assignment.submissions:
                if any(notebook.flagged for notebook in submission.notebooks):
                    self.log.warning(
                        "FLAGGED %s, %s: look at it in the formgrader before you use its score.",
                        submission.student.id,
                        assignment.name,
                    )
