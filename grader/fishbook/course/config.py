"""What a course's nbgrader_config.py changes. Everything else stays nbgrader's own."""

# mypy: disable-error-code="import-untyped"

from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import Execute, SaveAutoGrades

REPLACED = {
    Execute: "fishbook.course.grading.CheckExercises",
    SaveAutoGrades: "fishbook.course.saving.SaveAutoGradesAtOnce",
}


def configure(c: Any) -> None:
    """The formgrader reads the configuration again and again, so a second call must change nothing.

    Classes go by name: the formgrader shows the settings as JSON, and each command imports only what it uses.
    """
    c.GenerateAssignment.preprocessors = [
        "fishbook.course.points.WritePoints",
        *map(_name, GenerateAssignment.preprocessors.default()),
    ]
    c.Autograde.autograde_preprocessors = [
        REPLACED.get(step, _name(step)) for step in Autograde.autograde_preprocessors.default()
    ]
    c.Autograde.exporter_class = "fishbook.course.submissions.SubmissionReader"
    c.ExportApp.plugin_class = "fishbook.course.flags.ExportWithFlags"


def _name(step: type) -> str:
    return f"{step.__module__}.{step.__name__}"
