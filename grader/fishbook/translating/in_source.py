"""The wordings that are written out in Python files and in page templates."""

import ast
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import jinja2
from jinja2 import nodes

# Each call that takes wordings, and where among its arguments they stand.
TAKERS = {"say": [0], "counted": [1, 2], "label": [0]}
FOR_TRANSLATORS = "# Translators:"


class Wording(NamedTuple):
    english: tuple[str, ...]  # the sentence, or its singular and its plural
    file: Path
    line: int | None = None
    has_gaps: bool = False
    remarks: tuple[str, ...] = ()  # for translators: where it is shown, and what its gaps hold


def in_python(file: Path) -> Iterator[Wording]:
    with tokenize.open(file) as opened:  # a first line may name its encoding
        text = opened.read()
    lines, module = text.split("\n"), ast.parse(text)
    constants = [node for node in module.body if isinstance(node, ast.Assign)]
    for scope in module.body:
        inside = list(ast.walk(scope))
        assignments = [*constants, *(node for node in inside if isinstance(node, ast.Assign))]
        for call in inside:
            if isinstance(call, ast.Call) and (places := TAKERS.get(getattr(call.func, "id", ""))):
                choices = [_literals(call.args[at], assignments) for at in places if at < len(call.args)]
                for literals in zip(*choices, strict=False):
                    english = tuple(str(literal.value) for literal in literals)
                    remarks = _remarks(call, literals[0], lines)
                    has_gaps = bool(call.keywords) or len(english) == 2
                    yield Wording(english, file, literals[0].lineno, has_gaps, remarks)


def _literals(wording: ast.expr, assignments: list[ast.Assign]) -> list[ast.Constant]:
    """All that it may be. A long sentence is often put in a variable just above, perhaps by each arm of an `if`."""
    match wording:
        case ast.Constant(value=str()):
            return [wording]
        case ast.IfExp(body=first, orelse=second):
            return _literals(first, assignments) + _literals(second, assignments)
        case ast.Name(id=name):
            above = [node for node in assignments if node.lineno < wording.lineno]
            values = [value for node in above for target, value in _pairs(node) if getattr(target, "id", None) == name]
            return [literal for value in values for literal in _literals(value, above)]
    return []


def _pairs(assignment: ast.Assign) -> Iterable[tuple[ast.expr, ast.expr]]:
    """Each target with its value, also for `one, many = "...", "..."`."""
    match assignment:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return zip(targets, values, strict=False)
    return [(assignment.targets[0], assignment.value)]


def _remarks(call: ast.Call, literal: ast.Constant, lines: list[str]) -> tuple[str, ...]:
    above = [lines[node.lineno - 2].strip() for node in (call, literal)]
    return tuple({line.removeprefix(FOR_TRANSLATORS).strip() for line in above if line.startswith(FOR_TRANSLATORS)})


def in_template(file: Path) -> Iterator[Wording]:
    for call in jinja2.Environment().parse(file.read_text(encoding="utf-8")).find_all(nodes.Call):
        if places := TAKERS.get(getattr(call.node, "name", "")):
            arguments = [call.args[at] for at in places]
            english = tuple(argument.value for argument in arguments if isinstance(argument, nodes.Const))
            if len(english) == len(places):
                yield Wording(english, file, call.lineno, bool(call.kwargs) or len(english) == 2)


def in_folder(folder: Path, without: Path | None = None) -> Iterator[Wording]:
    for pattern, read in (("*.py", in_python), ("*.html", in_template)):
        for file in sorted(folder.rglob(pattern)):
            is_third_party = "node_modules" in file.relative_to(folder).parts  # a contributor's tools for the site
            if not (is_third_party or (without and file.is_relative_to(without))):
                yield from read(file)
