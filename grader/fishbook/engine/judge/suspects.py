"""Causes that show in the text of a failing answer."""

import ast
import inspect
from collections.abc import Iterator

from fishbook.engine.exercise import Cause, Exercise
from fishbook.engine.load.source import Definition
from fishbook.engine.probe.names import nearest


def in_text(exercise: Exercise, definition: Definition, called: set[str]) -> Cause | None:
    """Only the functions and methods named in `called` are read, since the others cannot be at fault."""
    statement = definition.statement
    functions = [node for node in statement.nodes if isinstance(node, ast.FunctionDef)]
    for function in functions:
        name = exercise.name if function is statement.node or function.name == "__init__" else function.name
        if name in called:
            for cause, line in _faults(function, getattr(exercise.reference, name, exercise.reference)):
                return Cause(cause.name, f"{cause.message}\n{definition.source.quote(statement.filename, line)}")
    return _attribute_never_read(statement.nodes)


def _faults(function: ast.FunctionDef, reference: object) -> Iterator[tuple[Cause, int]]:
    assert callable(reference)
    expected = [name for name in inspect.signature(reference).parameters if name != "self"]
    yours = [arg.arg for arg in function.args.args if arg.arg != "self"][: len(expected)]
    lowered = [[name.lower() for name in names] for names in (yours, expected)]
    if lowered[0] != lowered[1] and sorted(lowered[0]) == sorted(lowered[1]):
        message = f"The parameters are ({', '.join(yours)}), but the order should be ({', '.join(expected)})."
        yield Cause("argument-order", message), function.lineno
    for node in ast.walk(function):
        if isinstance(node, ast.For | ast.While) and isinstance(last := node.body[-1], ast.Return):
            message = "This `return` is indented into the loop, so the loop ends in its first round."
            yield Cause("return-inside-loop", message), last.lineno


def _attribute_never_read(nodes: list[ast.AST]) -> Cause | None:
    """As in `self.maks = x <= 0`, while `self.mask` is read and keeps the None that __init__ gave it."""
    attributes = [n for n in nodes if isinstance(n, ast.Attribute) and getattr(n.value, "id", None) == "self"]
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    blanks = [t for node in assignments if getattr(node.value, "value", 0) is None for t in node.targets]
    written = {node.attr for node in attributes if isinstance(node.ctx, ast.Store) and node not in blanks}
    read = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}
    variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for name in sorted((read - written) & {getattr(node, "attr", "") for node in blanks}):
        if near := nearest(name, written - read):
            return Cause("misspelt-attribute", f"`self.{near}` is set, but `self.{name}` is read, and is still None.")
        if name in variables:
            return Cause("missing-self", f"`{name}` is set as a plain variable, so `self.{name}` is still None.")
    return None
