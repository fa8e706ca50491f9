"""In a browser, NumPy never warns of an overflow or a NaN, since WebAssembly keeps no record of them.

So where its warning would be told to the learner, the probe runs again, and each operation's result is looked at.

y = np.log(a / b)      becomes      y = __watched__(np.log)(__watched__("truediv")(a, b))
"""

import ast
import copy
import operator
import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType
from typing import Any

import numpy as np
from numpy import isinf, isnan  # those in `np` are watched themselves

from fishbook.engine.load.clock import is_tick
from fishbook.engine.load.statement import Statement, compiled
from fishbook.engine.run.frames import learner_frames

WATCHED = "__watched__"
OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
}
SETTINGS = {"divide by zero": "divide", "overflow": "over", "invalid value": "invalid"}  # as np.errstate calls them


class Warned(BaseException):
    """Only the first warning is told, so the probe need not go on."""


class Watching:
    """Rewrites the learner's code as it is loaded."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {WATCHED: _watched}

    def code_of(self, statement: Statement) -> CodeType:
        node, code = statement.node, statement.code  # compiling it has put the ticks in
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
            return code
        return compiled(ast.fix_missing_locations(_Rewriter().visit(copy.deepcopy(node))), statement.filename)


def watch_inside_stand_ins() -> None:
    """Their np.exp may overflow though their result is finite. Call it inside `Surroundings`, which undoes it."""
    for name, member in list(vars(np).items()):
        if isinstance(member, np.ufunc) and member.nin == 1:
            setattr(np, name, _watched(member))


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        if not is_tick(node):
            self.generic_visit(node)
            node.func = _call(ast.Name(WATCHED, ast.Load()), [node.func], node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return _operation(name, [node.left, node.right], node) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if not (name := OPERATORS.get(type(node.op))):
            return node
        old = copy.copy(node.target)
        old.ctx = ast.Load()
        return ast.copy_location(ast.Assign([node.target], _operation(f"i{name}", [old, node.value], node)), node)


def _operation(name: str, operands: list[ast.expr], place: ast.AST) -> ast.expr:
    return _call(_call(ast.Name(WATCHED, ast.Load()), [ast.Constant(name)], place), operands, place)


def _call(function: ast.expr, arguments: list[ast.expr], place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(function, arguments, []), place)


def _watched(function: Any) -> Any:
    """An operator, by its name, or a function of NumPy's or the kit's. Any other is left as it is."""
    if isinstance(function, str):
        return partial(_warning_if_due, getattr(operator, function))
    module = getattr(function, "__module__", None) or type(getattr(function, "__self__", function)).__module__
    is_unfilled = getattr(function, "__name__", "").startswith("empty")  # whatever lay in memory may read as NaN
    return (
        partial(_warning_if_due, function) if module.startswith(("numpy", "fishbook")) and not is_unfilled else function
    )


def _warning_if_due(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    result, kind = with_warning(function, *args, **options)
    if kind and np.geterr()[SETTINGS[kind]] == "call" and learner_frames(sys._getframe()):  # type: ignore[literal-required]
        warn: Any = np.geterrcall()
        warn(kind, 0)
        raise Warned
    return result


def with_warning(function: Callable[..., Any], /, *args: Any, **options: Any) -> tuple[Any, str | None]:
    """The call's result, and what NumPy would warn of first: an inf or a NaN that was not among the arguments."""
    given = list(_floats_in([getattr(function, "__self__", None), args, options]))
    infs, nans = [isinf(part) for part in given], [isnan(part) for part in given]
    result = function(*args, **options)
    if not isinstance(result, np.ndarray | np.generic) or result.dtype.kind != "f":  # Python's floats never warn
        return result, None
    if _has_new(isinf(result), infs):
        return result, "divide by zero" if _is_at_a_pole(getattr(function, "__name__", ""), args) else "overflow"
    return result, "invalid value" if _has_new(isnan(result), nans) else None


def _has_new(found: Any, given: list[Any]) -> bool:
    """An inf or a NaN that was given explains one in a result of its own shape, and any number in another."""
    old = [marks for marks in given if marks.any()]
    if any(marks.shape != found.shape for marks in old):
        return False
    return bool(np.count_nonzero(found) > sum(map(np.count_nonzero, old)))


def _is_at_a_pole(name: str, args: tuple[Any, ...]) -> bool:
    """Is an inf the exact result, and not just a number too large to hold?"""
    if "div" in name:
        return not np.all(args[1])
    if "pow" in name or name == "reciprocal":
        return not np.all(args[0])
    return name.startswith(("log", "arctanh"))


def _floats_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _floats_in(item)
    elif isinstance(value, float) or (isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "f"):
        yield value
