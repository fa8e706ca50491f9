"""The code of the notebook that this kernel is running, for a check that is called from one of its cells."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath

from fishbook.authoring import Chapter
from fishbook.engine.load import reading
from fishbook.engine.load.source import Source
from fishbook.engine.load.statement import Statement

_checked_before: dict[tuple[reading.Cell, int], Statement] = {}  # in this kernel, by their cell and position


def running_notebook(
    name: PurePath, chapter: Chapter, history: Iterable[tuple[int, str]], saved: Iterable[Path] = ()
) -> list[Source]:
    """`history` is the number and text of each cell that has run. If some of the `saved` notebooks start with these
    cells, the result is those, whole. Otherwise it is the cells alone.
    """
    so_far = [reading.notebook_cell(number, text) for number, text in history]
    start = [cell.text.strip() for cell in so_far if cell.text.strip()]
    found = {}
    for path in saved:
        with suppress(OSError, reading.Unreadable):
            document = _as_run(reading.read(path.name, path.read_bytes()))
            if [cell.text.strip() for cell in document.cells[: len(start)]] == start:
                found[tuple(cell.text for cell in document.cells)] = document
    documents = list(found.values()) or [reading.Document(so_far)]
    sources = [Source(name, document._replace(chapter_id=chapter.id)) for document in documents]
    for source in sources:
        _keep_what_is_known(source)
    return sources


def _keep_what_is_known(source: Source) -> None:
    """A statement that an earlier check had to stop is not waited for again."""
    for index, statement in enumerate(source.statements):
        if earlier := _checked_before.get((statement.cell, index)):
            statement.too_slow_for = earlier.too_slow_for
            statement.may_write_a_needed_file = earlier.may_write_a_needed_file
        _checked_before[statement.cell, index] = statement


def _as_run(saved: reading.Document) -> reading.Document:
    """With the numbers that its cells get when a new kernel runs them all."""
    code = [cell for cell in saved.cells if cell.text.strip()]
    cells = [cell._replace(number=number) for number, cell in enumerate(code, start=1)]
    tests = tuple((tested, sum((cell.number or 0) <= last for cell in code)) for tested, last in saved.tests)
    return saved._replace(cells=cells, tests=tests)
