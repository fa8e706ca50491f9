"""The HTML pages. Each is one file with no script, and whatever a student wrote is escaped."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from fishbook import report
from fishbook.grade import listing, review, sheets
from fishbook.grade.flags import Flag, amount
from fishbook.grade.imports import Import
from fishbook.grade.summary import Summary, feedback_file, named
from fishbook.engine.load.reading import Cell
from fishbook.engine.load.source import Source
from fishbook.engine.results import CheckResult, Result
from fishbook.engine.work import Work

if TYPE_CHECKING:
    from jinja2 import Environment

MOST_SHOWN = 300_000  # characters of a student's files


def feedback(record: dict[str, Any], flags: Sequence[Flag], work: Work) -> str:
    sources = [work.checker.code_files.source(path) for path in work.paths]
    counted = {result.path for result in work.results()}
    files: list[tuple[Source, list[Cell] | None]] = []
    room = MOST_SHOWN
    for source in sorted(sources, key=lambda source: source.path not in counted):
        cells = [cell for cell in source.cells.values() if cell.text.strip()]
        size = sum(len(cell.text) for cell in cells)
        if size <= room:
            files.append((source, cells))
            room -= size
        else:
            files.append((source, None))
    chapters = {chapter: [work.result(exercise) for exercise in chapter.items] for chapter in work.chapters}
    title = named([chapter.id for chapter in work.chapters])
    page = _templates().get_template("feedback.html")
    return page.render(record=record, flags=flags, work=work, chapters=chapters, title=title, files=files)


def index(summary: Summary, imports: Sequence[Import]) -> str:
    return _templates().get_template("index.html").render(summary=summary, imports=imports, sheets=sheets)


def _by_cause(result: Result) -> list[list[CheckResult]]:
    """Checks that fail for one reason are told together."""
    groups = defaultdict(list)
    for check in result.checks:
        if not check.passed:
            groups[check.message.partition("\n")[0]].append(check)
    return list(groups.values())


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals["RULE"] = review.RULE
    templates.filters.update(
        number=lambda value: f"{round(value, 2):g}",
        amount=amount,
        percent=lambda part, whole: f"{100 * part / (whole or 1):.0f}%",
        address=lambda student: quote(feedback_file(student)),
        place=report.place,
        by_cause=_by_cause,
        listings=listing.listings,
        tokens=listing.tokens,
    )
    return templates
