"""Parse a cell into top-level statements, so that a syntax error costs only the statement that holds it."""

import ast
import re
import warnings
from typing import NamedTuple

from fishbook.engine.load.reading import Unreadable

MOST_ERRORS = 200
LONGEST_STATEMENT = 400  # in unindented lines, such as those of a long string

MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}|!)[A-Za-z].*", re.MULTILINE)
STARTS_STATEMENT = re.compile(r"(?![\s#＃)\]}]|(?:else|elif|except|finally)\b).")
STARTS_DEFINITION = re.compile(r"def\s|class\s|@")


class Broken(NamedTuple):
    """Lines that Python cannot read."""

    lineno: int
    text: str
    error: SyntaxError


def parse(text: str) -> list[ast.stmt | Broken]:
    with warnings.catch_warnings(action="ignore"):  # such as "\d" in a string, which is not our business
        whole = _attempt(text)
        if isinstance(whole, list):
            return list(whole)
        return _parse_in_pieces(MAGIC.sub(r"\1pass", text))


def _parse_in_pieces(text: str) -> list[ast.stmt | Broken]:
    pieces = _cut(text)
    found: list[ast.stmt | Broken] = []
    start = errors = 0
    while start < len(pieces):
        lineno, piece = pieces[start]
        parsed, length = _shortest_whole([text for _, text in pieces[start : start + LONGEST_STATEMENT]])
        if isinstance(parsed, list):
            found += [ast.increment_lineno(node, lineno - 1) for node in parsed]
        elif (errors := errors + 1) > MOST_ERRORS:
            raise Unreadable(f"has more than {MOST_ERRORS} syntax errors, so it does not seem to be Python.")
        else:
            found.append(Broken(lineno, piece, _moved_down(parsed, lineno - 1)))
        start += length
    return found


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


def _shortest_whole(pieces: list[str]) -> tuple[list[ast.stmt] | SyntaxError, int]:
    """Parse the first piece, with as many more as an open string or bracket needs. Also say how many were used."""
    first = latest = _attempt(pieces[0])
    for count, piece in enumerate(pieces[1:], start=2):
        if not isinstance(latest, SyntaxError):
            break
        if "triple-quoted" in latest.msg:
            if '"""' not in piece and "'''" not in piece:
                continue
        elif not re.search("never closed|unexpected EOF", latest.msg) or STARTS_DEFINITION.match(piece):
            break
        latest = _attempt("".join(pieces[:count]))
        if isinstance(latest, list):
            return latest, count
    return first, 1


def _attempt(text: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested", (None, 1, 1, ""))


def _moved_down(error: SyntaxError, lines: int) -> SyntaxError:
    error.lineno = (error.lineno or 1) + lines
    error.msg = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + lines), error.msg)
    return error
