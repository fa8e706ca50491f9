"""Look at the values on the line where the learner's code stopped."""

import ast
import itertools
import re
from types import FrameType
from typing import Any

import numpy as np

from fishbook.authoring import Cause
from fishbook.engine.run.frames import source_of


def on_line(frame: FrameType, line: int) -> dict[str, Any]:
    """Each plain operand of the statement on that line, such as `x`, `self.W.T` or `network["W1"]`, with its value."""
    simple = [node for node in _around(frame, line) if isinstance(node, ast.stmt) and not hasattr(node, "body")]
    heads = [getattr(node, "test", None) or getattr(node, "iter", None) for node in _around(frame, line)]
    values: dict[str, Any] = {}
    for start in simple or [head for head in heads if head and head.lineno == line]:
        _collect(start, frame, values)
    return values


def _collect(node: ast.AST, frame: FrameType, values: dict[str, Any]) -> None:
    if isinstance(node, ast.expr) and _is_plain(node) and not isinstance(node, ast.Constant):
        try:
            value = eval(ast.unparse(node), frame.f_globals, dict(frame.f_locals))
        except Exception:  # it may be the very thing that went wrong; its parts can still be shown
            pass
        else:
            if isinstance(value, type) or not callable(value):
                values[ast.unparse(node)] = value
                return
    for child in ast.iter_child_nodes(node):
        is_new_value = isinstance(node, ast.Assign) and child in node.targets and not isinstance(child, ast.Subscript)
        if not is_new_value:
            _collect(child, frame, values)


def _is_plain(node: ast.expr) -> bool:
    """Can it be evaluated again with no effect?"""
    match node:
        case ast.Attribute(owner):
            return _is_plain(owner)
        case ast.Subscript(owner, ast.Constant(str()) | ast.Name()):
            return _is_plain(owner)
    return isinstance(node, ast.Name)


def shapes(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{text} has shape {value.shape}" for text, value in values.items() if isinstance(value, np.ndarray)
    )


def wants_matrix_product(values: dict[str, Any], line: str) -> bool:
    arrays = [value for value in values.values() if isinstance(value, np.ndarray) and value.ndim]
    fit = any(right.ndim == 2 and left.shape[-1] == len(right) for left, right in itertools.permutations(arrays, 2))
    return fit and "*" in line and not re.search(r"@|dot|matmul|\*\*", line)


def explain_none(values: dict[str, Any], frame: FrameType, said: str, in_stand_in: bool) -> Cause | None:
    from fishbook.engine.diagnose.names import missing_attribute

    empty = [text for text, value in values.items() if value is None]
    if "NoneType" not in said and not (empty and in_stand_in):
        return None
    for text in empty:
        if text.startswith("self.") and text[5:].isidentifier():
            return missing_attribute(text[5:], frame.f_locals["self"])
    what = f"`{empty[0]}`" if empty else "A value here"
    return Cause("value-is-none", f"{what} is None. Does it come from a function that has no `return`?")


def is_in_while(frame: FrameType, line: int) -> bool:
    return any(isinstance(node, ast.While) for node in _around(frame, line))


def _around(frame: FrameType, line: int) -> list[ast.stmt]:
    return source_of(frame).nodes_around(frame.f_code.co_filename, line)
