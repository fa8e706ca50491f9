"""What a course's nbgrader_config.py changes. Everything else stays nbgrader's own."""

from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import Execute

# By name, so that nbgrader's other commands import none of them.
WRITE_POINTS = "fishbook.course.points.WritePoints"
CHECK_EXERCISES = "fishbook.course.grading.CheckExercises"


def configure(c: Any) -> None:
    """The formgrader reads the configuration again and again, so a second call must change nothing."""
    c.GenerateAssignment.preprocessors = [WRITE_POINTS, *GenerateAssignment.preprocessors.default()]
    steps = Autograde.autograde_preprocessors.default()
    c.Autograde.autograde_preprocessors = [CHECK_EXERCISES if step is Execute else step for step in steps]
    c.Autograde.exporter_class = "fishbook.course.submissions.SubmissionReader"
    c.ExportApp.plugin_class = "fishbook.course.flags.ExportWithFlags"
