"""A student's code, ready for a page."""

import ast
import keyword
import re
from collections.abc import Iterator

from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Definition

MOST_LINES = 300
LONGEST_LINE = 300

# Only for colour, one line at a time, so it works on code that does not parse. Pygments takes longer than the grading.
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
    shown = {number: text[:LONGEST_LINE] for number, text in enumerate(lines[node.lineno - 1 : last], node.lineno)}
    for inner in statement.nodes:
        match inner:
            case ast.Expr(ast.Constant(str()), lineno=first, end_lineno=int(end)) if end > first and first in shown:
                shown[first] += ' …"""'
                for number in range(first + 1, end + 1):
                    shown.pop(number, None)
    kept = list(shown.items())[:MOST_LINES]
    while kept and not kept[-1][1].strip():
        kept.pop()
    return kept


def tokens(line: str) -> Iterator[tuple[str | None, str]]:
    """Each piece of a line, after its kind."""
    return ((found.lastgroup, found[0]) for found in _TOKEN.finditer(line))
