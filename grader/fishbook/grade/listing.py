"""A student's code, ready for a page, with the lines at fault marked."""

import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from fishbook.basics.words import Place
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Source
from fishbook.engine.load.statement import Statement
from fishbook.engine.results import Result
from fishbook.engine.work import Work

MOST_LINES = 300
LONGEST_LINE = 300

# These only shape the display, so they work on code that does not parse, and cost next to nothing.
_DOCSTRING = re.compile(r'(?m)(?<=:\n)( +"""[^"\n]*)\n[^"]*(?:"(?!"")[^"]*)*"""$')
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)|(?P<string>"{3}.*|"[^"]*"|'[^']*')|(?P<number>\b\d[\w.]*)"""
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)|(?P<plain>\w+|\s+|.)"
)


class Listing(NamedTuple):
    caption: str  # "" for the answer itself
    lines: list[tuple[int, str]]
    at_fault: Collection[int]


def listings(result: Result, work: Work) -> list[Listing]:
    """The answer, and then each helper that holds a line at fault."""
    answer = [(definition.source, definition.statement) for _, definition in work.versions(result.item)[:1]]
    at_fault: dict[tuple[Source, Statement], set[int]] = defaultdict(set, {shown: set() for shown in answer})
    for place in dict.fromkeys(check.place for check in result.checks):
        if place and (holder := _holder(place, work, answer)):
            at_fault[holder].add(place.line)
    found = []
    for (source, statement), lines in at_fault.items():
        cell = f", cell {statement.cell.number}" if statement.cell.number else ""
        caption = "" if (source, statement) in answer else f"{source.path.as_posix()}{cell}"
        found.append(Listing(caption, _numbered(source, statement, min(lines, default=0)), lines))
    return found


def _holder(place: Place, work: Work, answer: list[tuple[Source, Statement]]) -> tuple[Source, Statement] | None:
    sources = [work.checker.code_files.source(path) for path in work.paths if str(path) == place.file]
    statements = [(source, statement) for source in sources for statement in source.statements]
    for source, statement in answer + statements:
        is_there = (str(source.path), statement.cell.number) == (place.file, place.cell)
        if is_there and statement.node.lineno <= place.line <= _last_line(source, statement):
            return source, statement
    return None


def _last_line(source: Source, statement: Statement) -> int:
    node = statement.node
    if not isinstance(node, Broken):
        return node.end_lineno or node.lineno
    starts = (other.node.lineno for other in source.statements if other.cell is statement.cell)
    return min((start - 1 for start in starts if start > node.lineno), default=statement.cell.text.count("\n") + 1)


def _numbered(source: Source, statement: Statement, wanted: int) -> list[tuple[int, str]]:
    """The lines of a statement, with each docstring folded to its first line. A long one is cut to show `wanted`."""
    first = max(statement.node.lineno, wanted - MOST_LINES + 10)
    lines = statement.cell.text.split("\n")[first - 1 : _last_line(source, statement)]
    code = "\n".join(lines[:MOST_LINES]).rstrip()
    # A lone carriage return is in no line of code, so it can stand for a line that is folded away.
    code = _DOCSTRING.sub(lambda found: f'{found[1]} …"""' + "\n\r" * found[0].count("\n"), code)
    return [(n, line[:LONGEST_LINE]) for n, line in enumerate(code.split("\n"), first) if line != "\r"]


def tokens(line: str) -> Iterator[tuple[str | None, str]]:
    """Each piece of a line, after its kind."""
    return ((found.lastgroup, found[0]) for found in _TOKEN.finditer(line))
