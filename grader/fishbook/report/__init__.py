"""What a learner reads: one thing to do next, and no traceback. Each front shows these lines in its own way."""

from fishbook.report.commands import command, full_takes_long, short_name
from fishbook.report.language_tip import language_tip
from fishbook.report.lines import WIDEST, Line, folded, show, width
from fishbook.report.project import own_project
from fishbook.report.sections import beside_section, row_with_section
from fishbook.report.status_line import StatusLine, how_far
from fishbook.report.style import ByCommand, Style, place
from fishbook.report.summary import all_pass, course_work, progress, tally
from fishbook.report.verdict import HEADINGS, NOTHING_TO_WRITE, details, marked_id

__all__ = [
    "all_pass",
    "full_takes_long",
    "HEADINGS",
    "NOTHING_TO_WRITE",
    "WIDEST",
    "ByCommand",
    "Line",
    "StatusLine",
    "Style",
    "beside_section",
    "command",
    "course_work",
    "details",
    "folded",
    "how_far",
    "language_tip",
    "marked_id",
    "own_project",
    "place",
    "progress",
    "row_with_section",
    "short_name",
    "show",
    "tally",
    "width",
]
