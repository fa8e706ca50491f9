"""A chapter's file as the parts that the site shows one at a time: its top, each exercise, and its ending."""

import ast
import re
from collections.abc import Iterable, Mapping

from fishbook.authoring import Chapter

ENDING = "__main__"  # the id of the last part, which is never shown
GAP = "\n\n\n"
# A part whose first line of code is indented would run on as the body of the one before.
INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")
WALL = "\n\npass\n"


def stub_parts(chapter: Chapter, text: str) -> dict[str, str]:
    """The kit's own stub `text`, by id and in the file's order. Given helpers go with the exercise that follows them.

    Joined, the parts are `text` again, unless a pack's author left other than two blank lines between two of them.
    """
    lines = text.split("\n")
    *body, ending = ast.parse(text).body
    ids = {exercise.name: exercise.id for exercise in chapter.exercises}
    stops = {chapter.id: 0}
    is_top = True
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            is_top = False
            if node.name in ids:
                stops[ids[node.name]] = _stop(node, lines)
        elif is_top:
            stops[chapter.id] = _stop(node, lines)
    stops[list(stops)[-1]] = ending.lineno - 1
    stops[ENDING] = len(lines)
    starts = [0, *stops.values()]
    return {id: "\n".join(lines[starts[n] : stop]).strip("\n") for n, (id, stop) in enumerate(stops.items())}


def joined(parts: Iterable[str]) -> str:
    """No part is trimmed, so each starts three lines after the last line of the one before."""
    first, *others = list(parts) or [""]
    return first + "".join((WALL if INDENTED.match(part) else GAP) + part for part in others) + "\n"


def spans(parts: Mapping[str, str]) -> dict[str, range]:
    """The lines of each in the joined file, counted from 0."""
    found, start = {}, 0
    for id, text in parts.items():
        found[id] = range(start, start + text.count("\n") + 1)
        start = found[id].stop + 2
    return found


def _stop(node: ast.stmt, lines: list[str]) -> int:
    """Indented comments right below a statement go with it."""
    stop = node.end_lineno or 0
    while lines[stop].startswith(" ") and lines[stop].lstrip().startswith("#"):
        stop += 1
    return stop
