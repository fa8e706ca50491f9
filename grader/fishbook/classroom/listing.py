"""A student's code, ready for a page."""

import keyword
import re
from collections.abc import Iterator

from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Definition

MOST_LINES = 300
LONGEST_LINE = 300

# These only shape the display, so they work on code that does not parse, and cost next to nothing.
_DOCSTRING = re.compile(r'(?m)(?<=:\n)( +"""[^"\n]*)\n[^"]*(?:"(?!"")[^"]*)*"""$')
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)|(?P<string>"{3}.*|"[^"]*"|'[^']*')|(?P<number>\b\d[\w.]*)"""
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)|(?P<plain>\w+|\s+|.)"
)


def numbered(definition: Definition) -> list[tuple[int, str]]:
    """The lines of a definition, with each docstring folded to its first line."""
    statement = definition.statement
    node, lines = statement.node, statement.cell.text.split("\n")
    if isinstance(node, Broken):
        starts = (other.node.lineno for other in definition.source.statements if other.cell is statement.cell)
        last = min((start - 1 for start in starts if start > node.lineno), default=len(lines))
    else:
        last = node.end_lineno or node.lineno
    code = "\n".join(lines[node.lineno - 1 : last][:MOST_LINES]).rstrip()
    # A lone carriage return is in no line of code, so it can stand for a line that is folded away.
    code = _DOCSTRING.sub(lambda found: f'{found[1]} …"""' + "\n\r" * found[0].count("\n"), code)
    return [(n, line[:LONGEST_LINE]) for n, line in enumerate(code.split("\n"), node.lineno) if line != "\r"]


def tokens(line: str) -> Iterator[tuple[str | None, str]]:
    """Each piece of a line, after its kind."""
    return ((found.lastgroup, found[0]) for found in _TOKEN.finditer(line))
