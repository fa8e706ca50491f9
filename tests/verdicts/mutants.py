"""Prove that no wrong answer passes: change the solutions in every small way, and run the checks on each mutant.

    python tests/verdicts/mutants.py [CHAPTERS]

A mutant that passes must be listed in survivors/, with the reason why it is still a right answer. One that only breaks
what the docstring does not ask for needs no listing if it earns a note that the solution itself does not.
"""

import ast
import copy
import sys
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from kit import CATALOG, mark_as

from fishbook.engine.diagnose import wrong_answers

OPERATORS = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div],
    [ast.Mult, ast.MatMult, ast.Pow],
    [ast.Div, ast.FloorDiv, ast.Mod],
    [ast.Gt, ast.GtE, ast.Lt],
    [ast.Eq, ast.NotEq],
]
NAMESAKES = [
    ["sum", "mean", "max", "min"],
    ["argmax", "argmin"],
    ["maximum", "minimum"],
    ["exp", "log", "sqrt", "abs"],
    ["sin", "cos"],
    ["randn", "rand"],
    ["zeros", "ones"],
    ["zeros_like", "ones_like"],
    ["sigmoid", "relu", "softmax", "sigmoid_grad"],
    ["AND", "NAND", "OR"],
    ["MulLayer", "AddLayer"],
    ["Relu", "Sigmoid"],
    ["gradient", "numerical_gradient", "loss", "accuracy"],
    ["W", "b", "dW", "db"],
    ["var", "std"],
    ["xavier_weights", "he_weights"],
    ["dgamma", "dbeta"],
]


class Mutant(NamedTuple):
    exercise: object
    change: str  # the changed line, or the dropped one
    code: str


def mutants(exercise):
    tree = ast.parse(wrong_answers.reference_code(exercise))
    for node in ast.walk(tree):  # annotations never run
        for field in ("annotation", "returns"):
            if getattr(node, field, None) and not isinstance(node, ast.AnnAssign):
                setattr(node, field, None)
    original = ast.unparse(tree)
    seen = {original}
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        words = _words(tree, function)
        for parent in list(ast.walk(function)):
            for put, node in _slots(parent):
                for replacement in _replacements(node, words):
                    put(replacement)
                    code = ast.unparse(ast.fix_missing_locations(tree))
                    put(node)
                    if code not in seen:
                        seen.add(code)
                        yield Mutant(exercise, _change(original, code), code)


def _slots(parent):
    for field, value in ast.iter_fields(parent):
        if isinstance(value, list):
            yield from (
                (lambda new, at=at, items=value: items.__setitem__(at, new), item) for at, item in enumerate(value)
            )
        elif field != "annotation":
            yield (lambda new, field=field: setattr(parent, field, new)), value


def _words(tree, function):
    """Groups of words that could be mixed up with one another."""
    inside, everywhere = list(ast.walk(function)), list(ast.walk(tree))
    variables = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    variables |= {n.arg for n in inside if isinstance(n, ast.arg)} - {"self"}
    attributes = {n.attr for n in everywhere if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    texts = {n.value for n in inside if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return [sorted(variables), sorted(attributes), sorted(texts), *NAMESAKES]


def _others(item, groups):
    return [other for group in groups if item in group for other in group if other != item]


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node, words):
    if isinstance(node, ast.stmt):
        yield ast.Pass()
    match node:
        case ast.operator() | ast.cmpop():
            yield from (kind() for kind in _others(type(node), OPERATORS))
        case ast.BinOp(left, operator, right):
            yield from (left, right)
            if not isinstance(operator, ast.Add | ast.Mult):
                yield _with(node, left=right, right=left)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.AugAssign(target, operator, value):
            yield ast.Assign([target], value)
            yield ast.Assign([target], ast.BinOp(target, operator, value))
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from map(ast.Constant, (value + 1, value - 1, 0, value * 2, value * 1000))
            if value != 0:
                yield ast.UnaryOp(ast.USub(), node)
        case ast.Constant(str(text)):
            yield from map(ast.Constant, _others(text, words))
        case ast.Name(name, ast.Load()):
            yield from (_with(node, id=other) for other in _others(name, words))
        case ast.Attribute(owner, name):
            yield from (_with(node, attr=other) for other in _others(name, words))
            if name == "T":
                yield owner
        case ast.Call(function, args, keywords):
            yield from args[:1]
            if isinstance(function, ast.Attribute):
                yield function.value
            yield from (_with(node, keywords=[k for k in keywords if k is not gone]) for gone in keywords)
            yield from (
                _with(node, args=[*args[:i], args[i + 1], args[i], *args[i + 2 :]]) for i in range(len(args) - 1)
            )


def _change(original, code):
    old, new = next((a, b) for a, b in zip(original.split("\n"), [*code.split("\n"), ""], strict=False) if a != b)
    return f"without: {old.strip()}" if new.strip() == "pass" else new.strip()


def listed_survivors():
    """{(exercise id, change): reason}"""
    listed = {}
    for path in Path(__file__).with_name("survivors").glob("*.toml"):
        for name, groups in tomllib.loads(path.read_text(encoding="utf-8")).items():
            listed |= {(f"{path.stem}.{name}", change): group["why"] for group in groups for change in group["mutants"]}
    return listed


@cache
def _notes_on_solution(exercise):
    return set(mark_as(exercise, wrong_answers.reference_code(exercise)).notes)


def fate(mutant, listed):
    result = mark_as(mutant.exercise, mutant.code)
    if result.status != "passed":
        return "failed"
    if set(result.notes) - _notes_on_solution(mutant.exercise):
        return "noted"
    return "listed" if (mutant.exercise.id, mutant.change) in listed else "unexplained"


def main(selection=None):
    listed, fates, survivors = listed_survivors(), Counter(), set()
    exercises = [exercise for chapter in CATALOG.select(selection) for exercise in chapter.exercises]
    for mutant in (mutant for exercise in exercises for mutant in mutants(exercise)):
        fates[outcome := fate(mutant, listed)] += 1
        if outcome == "listed":
            survivors.add((mutant.exercise.id, mutant.change))
        if outcome == "unexplained":
            print(f"SURVIVED {mutant.exercise.id}: {mutant.change}", flush=True)
    stale = sorted(entry for entry in listed.keys() - survivors if CATALOG.item(entry[0]) in exercises)
    for exercise_id, change in stale:
        print(f"LISTED, BUT NO SURVIVOR {exercise_id}: {change}")
    print(f"{fates.total()} mutants: " + ", ".join(f"{count} {outcome}" for outcome, count in fates.most_common()))
    return bool(stale or fates["unexplained"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
