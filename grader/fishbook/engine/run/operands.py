"""Look at the values on the line where the learner's code stopped."""

import ast
from collections.abc import Iterator
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from fishbook.engine.run.facts import MOST_ENTRIES, MOST_NAMES, Operand
from fishbook.engine.run.frames import source_of


def on_line(frame: FrameType, line: int) -> list[Operand]:
    """The plain operands of the statement on that line, or of the head of its `if` or loop."""
    around = source_of(frame).nodes_around(frame.f_code.co_filename, line)
    simple = [node for node in around if not hasattr(node, "body")]
    heads = [getattr(node, "test", None) or getattr(node, "iter", None) for node in around]
    starts = simple or [head for head in heads if head and head.lineno == line]
    values = {code: value for start in starts for code, value in _values(start, frame)}
    return [_operand(code, value) for code, value in islice(values.items(), MOST_ENTRIES)]


def _values(node: ast.AST, frame: FrameType) -> Iterator[tuple[str, Any]]:
    if _is_plain(node):
        try:
            value = eval(ast.unparse(node), frame.f_globals, dict(frame.f_locals))
        except Exception:  # it may be the very thing that went wrong; its parts can still be shown
            pass
        else:
            if isinstance(value, type) or not callable(value):
                yield ast.unparse(node), value
                return
    for child in ast.iter_child_nodes(node):
        is_new_value = isinstance(node, ast.Assign) and child in node.targets and not isinstance(child, ast.Subscript)
        if not is_new_value:
            yield from _values(child, frame)


def _is_plain(node: ast.AST) -> bool:
    """Can it be evaluated again with no effect? pure_eval would refuse `W.T`, whose shape is often the point."""
    match node:
        case ast.Attribute(owner) | ast.Subscript(owner, ast.Constant(str()) | ast.Name()):
            return _is_plain(owner)
    return isinstance(node, ast.Name)


def _operand(code: str, value: Any) -> Operand:
    return Operand(
        code,
        is_none=value is None,
        shape=value.shape if isinstance(value, np.ndarray) else None,
        keys=[repr(key) for key in islice(value, MOST_NAMES)] if isinstance(value, dict) else None,
        class_name=value.__name__ if isinstance(value, type) else None,
    )
