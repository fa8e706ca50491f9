"""Which lines of a file each top-level statement takes up, even if the file has syntax errors."""

import ast
import re
from collections.abc import Collection
from typing import NamedTuple

from fishbook.engine.load.parsing import Broken, parse
from fishbook.engine.load.reading import Cell
from fishbook.engine.load.statement import Statement
from fishbook.engine.load.units import DEFINITIONS, Node, has_lost_its_function


class Block(NamedTuple):
    start: int  # the lines are [start:stop], counted from 0
    stop: int
    sets: set[str]
    defines: dict[str, bool]  # the name of a `def` or `class`, and whether it is a class
    is_assignment: bool  # on lines that hold nothing else
    is_stub: bool


def outline(text: str, expected: Collection[str] = ()) -> list[Block]:
    """`expected` names belong at the left edge. One that has slipped into the definition above is no part of it."""
    lines, nodes = text.split("\n"), parse(text)
    starts = [_first_line(node, lines) for node in nodes] + [len(lines)]
    statements = [Statement(node, Cell(None, text), "") for node in nodes]
    absent = set(expected).difference(*(statement.defines for statement in statements))
    blocks, index = [], 0
    while index < len(nodes):
        node, statement, start = nodes[index], statements[index], starts[index]
        last = index + _strays_after(statements[index:]) if statement.defines else index
        slipped = (n for n in range(start + 1, starts[last + 1]) if _indented_definition(lines[n]) in absent)
        limit = next(slipped, starts[last + 1])
        node_ends = start + 1 if isinstance(nodes[last], Broken) else nodes[last].end_lineno or 0
        defines = statement.defines if isinstance(node, (*DEFINITIONS, Broken)) else {}
        is_assignment = isinstance(node, ast.Assign | ast.AnnAssign) and node.col_offset == 0 and limit >= node_ends
        stop = _stop(lines, node_ends if node_ends <= limit else start, limit)
        blocks.append(Block(start, stop, statement.sets, defines, is_assignment, statement.is_stub and last == index))
        index = last + 1
    return blocks


def _first_line(node: Node, lines: list[str]) -> int:
    if not (decorators := getattr(node, "decorator_list", None)):
        return node.lineno - 1
    return next(number for number in reversed(range(decorators[0].lineno)) if lines[number].startswith("@"))


def _strays_after(statements: list[Statement]) -> int:
    """How many statements after a definition are really its own lines, which lost their indent."""
    definition, count = statements[0].node, 0
    in_string = isinstance(definition, Broken) and "triple-quoted" in definition.error.msg
    for number, statement in enumerate(statements[1:], start=1):
        node = statement.node
        text = node.text if isinstance(node, Broken) else ""
        if statement.defines or text.startswith("if __name__"):
            break
        if has_lost_its_function(node) or (in_string and '"""' in text):
            count = number
    return count


def _indented_definition(line: str) -> str | None:
    found = re.match(r"\s+(?:def|class)\s+(\w+)", line)
    return found[1] if found else None


def _stop(lines: list[str], code_ends: int, limit: int) -> int:
    """Indented comments after the code go with it. One at the left edge belongs to what comes next."""
    stop = limit
    while stop > code_ends and lines[stop - 1].strip()[:1] in ("", "#"):
        stop -= 1
    for number in range(stop, limit):
        if lines[number].startswith("#"):
            break
        if lines[number].strip():
            stop = number + 1
    return stop
