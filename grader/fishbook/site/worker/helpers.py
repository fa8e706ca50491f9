"""Keep the imports, constants and helpers that the browser's code needs, when an opened file replaces their parts."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import NamedTuple

from fishbook.authoring import Chapter
from fishbook.engine import names_in, pieces_of
from fishbook.site.worker.docstrings import code_of

STAR = "*"  # what `from math import *` sets
CHANGED = re.compile(r"(?m)^\s*(\w+)[.\[]")  # as in `TABLE[0] = 1`


class Helper(NamedTuple):
    part: str
    text: str
    sets: set[str]
    uses: set[str]
    changes: set[str]


class Needed(NamedTuple):
    kept: list[Helper]  # in their old order
    clashes: list[str]  # the names that the opened file sets in another way


def needed_by(staying: Iterable[str], old: Mapping[str, str], new: Mapping[str, str], chapter: Chapter) -> Needed:
    """`old` are the parts that are replaced, and `new` all the parts as they will be."""
    known = {code_of(helper.text) for helper in _helpers(new, chapter)}
    taken = {name for text in new.values() for name in names_in(text).sets} - {STAR}
    before = list(_helpers(old, chapter))
    lost = [helper for helper in before if code_of(helper.text) not in known]
    accounted_for = taken.union(dir(builtins), *(helper.sets for helper in before))
    waiting = {name for text in staying for name in names_in(text).uses}
    seen, clashes, kept = set[str](), set[str](), list[Helper]()
    while waiting:
        seen.add(name := waiting.pop())
        if name not in accounted_for:
            waiting.add(STAR)
        for helper in lost:
            if name in helper.sets and helper.sets & taken:
                clashes |= helper.sets & taken
            elif name in helper.sets or name in helper.changes - taken:
                kept.append(helper)
                waiting |= helper.uses
        waiting -= seen
    return Needed([helper for helper in lost if helper in kept], sorted(clashes))


def _helpers(parts: Mapping[str, str], chapter: Chapter) -> Iterator[Helper]:
    for id, part in parts.items():
        for piece in pieces_of(part, chapter.exercises):
            for text in [] if piece.answers else _sound_statements(piece.text.strip("\n")):
                yield Helper(id, text, *names_in(text), set() if piece.is_definition else set(CHANGED.findall(text)))


def _sound_statements(text: str) -> Iterator[str]:
    """An import of several names becomes one for each, since the opened file may have some of them."""
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    match statements:
        case [ast.Import(names) | ast.ImportFrom(names=names) as statement] if len(names) > 1:
            for name in names:
                single = copy(statement)
                single.names = [name]
                yield ast.unparse(single)
        case _:
            yield text
