"""Parse a cell into top-level statements, so that a syntax error costs only the statement that holds it."""

import ast
import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from fishbook.engine.load.reading import Unreadable

MOST_ERRORS = 200
MOST_TRIES = 50  # at closing an open string or bracket

MAGIC = re.compile(r"^([ \t]*)(?:%(?:time|prun) +([^-].*)|(?:%{1,2}|!)[A-Za-z].*)")
STARTS_STATEMENT = re.compile(r"(?![\s#＃)\]}]|(?:else|elif|except|finally)\b).")
STARTS_DEFINITION = re.compile(r"def\s|class\s|@")


class Broken(NamedTuple):
    """Lines that Python cannot read."""

    lineno: int
    text: str
    error: SyntaxError


def parse(text: str) -> list[ast.stmt | Broken]:
    with warnings.catch_warnings(action="ignore"):  # such as "\d" in a string, which is not our business
        whole = _attempt(text, magics=0)
        return list(whole) if isinstance(whole, list) else _parse_in_pieces(text)


def _parse_in_pieces(text: str) -> list[ast.stmt | Broken]:
    linenos, pieces = zip(*_cut(text), strict=True)
    found: list[ast.stmt | Broken] = []
    start = errors = 0
    while start < len(pieces):
        parsed, length = _shortest_whole(pieces, start)
        above = linenos[start] - 1
        if isinstance(parsed, list):
            found += [ast.increment_lineno(node, above) for node in parsed]
        elif (errors := errors + 1) > MOST_ERRORS:
            raise Unreadable(f"has more than {MOST_ERRORS} syntax errors, so it does not seem to be Python.")
        else:
            found += _salvage(pieces[start], parsed, above)
        start += length
    return found


def _salvage(piece: str, error: SyntaxError, above: int) -> list[ast.stmt | Broken]:
    """A stray indent is no fault of a finished import or function just before it."""
    lines, cut = piece.split("\n"), (error.lineno or 1) - 1
    match _attempt("\n".join(lines[:cut])) if type(error) is IndentationError else None:
        case [ast.Import() | ast.ImportFrom() | ast.FunctionDef(body=[*_, ast.Return()]) as finished]:
            stray = Broken(above + cut + 1, "\n".join(lines[cut:]), _moved_down(error, above))
            return [ast.increment_lineno(finished, above), stray]
    return [Broken(above + 1, piece, _moved_down(error, above))]


def _cut(text: str) -> list[tuple[int, str]]:
    """Cut before each unindented line, but keep a decorator with what follows it."""
    pieces: list[tuple[int, list[str]]] = [(1, [])]
    after_decorator = False
    for lineno, line in enumerate(text.split("\n"), start=1):
        if STARTS_STATEMENT.match(line):
            if not (after_decorator and STARTS_DEFINITION.match(line)):
                pieces.append((lineno, []))
            after_decorator = line.startswith("@")
        pieces[-1][1].append(line + "\n")
    return [(lineno, "".join(lines)) for lineno, lines in pieces if lines]


def _shortest_whole(pieces: Sequence[str], start: int) -> tuple[list[ast.stmt] | SyntaxError, int]:
    """Parse one piece, with as many more as an open string or bracket needs. Also say how many were used."""
    first = latest = _attempt(pieces[start])
    tries = 0
    for last in range(start + 1, len(pieces)):
        if not isinstance(latest, SyntaxError) or tries == MOST_TRIES:
            break
        in_string = "triple-quoted" in latest.msg
        if not in_string and (
            not re.search("never closed|unexpected EOF", latest.msg) or STARTS_DEFINITION.match(pieces[last])
        ):
            break
        if "EOF" in latest.msg or _may_close(pieces[last], in_string):
            tries += 1
            if isinstance(latest := _attempt("".join(pieces[start : last + 1])), list):
                return latest, last + 1 - start
    return first, 1


def _may_close(piece: str, in_string: bool) -> bool:
    if in_string:
        return '"""' in piece or "'''" in piece
    return sum(map(piece.count, ")]}")) > sum(map(piece.count, "([{"))


def _attempt(text: str, magics: int = 20) -> list[ast.stmt] | SyntaxError:
    """A line is taken for one of IPython's magics only if Python stumbles on it: `% n` may continue a formula."""
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        lines, at = text.split("\n"), (error.lineno or 1) - 1
        if magics and (magic := MAGIC.match("".join(lines[at : at + 1]))):
            lines[at] = magic[1] + (magic[2] or "pass")
            return _attempt("\n".join(lines), magics - 1)
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested", (None, 1, 1, ""))


def _moved_down(error: SyntaxError, lines: int) -> SyntaxError:
    error.lineno = (error.lineno or 1) + lines
    error.msg = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + lines), error.msg)
    return error
