"""Explain an attribute or key that was not found, or a call that did not fit."""

import ast
import re
from collections.abc import Iterable
from difflib import get_close_matches
from types import FrameType
from typing import Any

import numpy as np

from fishbook.authoring import Cause
from fishbook.engine.diagnose import operands
from fishbook.engine.load.namespace import MODULE_NAME
from fishbook.engine.run.frames import quote, source_of

REMOVED_FROM_NUMPY = {
    **{name: name for name in ("int", "float", "bool", "object", "str", "complex")},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    "NINF": "-np.inf",
    "NaN": "np.nan",
    "float_": "float",
    "round_": "np.round",
    "product": "np.prod",
    "alltrue": "np.all",
    "asfarray": "np.asarray(x, dtype=float)",
    "asscalar": "x.item()",
    "mat": "np.array",
    "math": "the module math",
}


def nearest(name: str, candidates: Iterable[str], cutoff: float = 0.66) -> str | None:
    """The closest in spelling. Of those that differ only in case, one that starts as `name` does."""
    ordered = sorted(set(candidates) - {name}, key=lambda candidate: (candidate[0] == name[0], candidate))
    by_case = {candidate.lower(): candidate for candidate in ordered}
    return next((by_case[match] for match in get_close_matches(name.lower(), by_case, 1, cutoff)), None)


def explain_name(error: BaseException, frame: FrameType) -> Cause | None:
    match error:
        case UnboundLocalError():
            name = "".join(re.findall(r"'(\w+)'", str(error))[:1])
            return Cause("used-before-set", f"`{name}` is used before this function gives it a value.")
        case AttributeError(name=str(name), obj=owner) if owner is not None:
            return _attribute(name, owner, frame)
        case AttributeError() if removed := re.search(r"(?:`np\.|'numpy' has no attribute ')(\w+)", str(error)):
            return _attribute(removed[1], np, frame)
        case KeyError(args=(key,)):
            tables = [
                v for v in operands.on_line(frame, frame.f_lineno).values() if isinstance(v, dict) and key not in v
            ]
            keys = ", ".join(map(repr, list(tables[0])[:12])) if tables else ""
            return Cause("misspelt-key", f"There is no key {key!r}." + (f" The keys are {keys}." if keys else ""))
        case TypeError() if call := re.match(r"([\w.<>]+)\(\) (takes|missing|got) ", str(error)):
            return _call(call[1], str(error), frame)
    return None


def _attribute(name: str, owner: Any, frame: FrameType) -> Cause:
    if owner is np and name in REMOVED_FROM_NUMPY:
        return Cause(
            "removed-from-numpy",
            f"np.{name} is in older books, but NumPy has since removed it. Write {REMOVED_FROM_NUMPY[name]} instead.",
        )
    if methods(owner):
        return missing_attribute(name, owner)
    kind = getattr(owner, "__name__", f"A value of type {type(owner).__name__}")
    if hasattr(np.ndarray, name) and isinstance(owner, list | tuple | int | float):
        return Cause("not-an-array", f"{kind} has no `{name}`. Only a NumPy array has.")
    if isinstance(owner, str):
        return Cause(
            "loop-over-keys", f"This is text, which has no `{name}`. A loop over a dict gives its keys, not its values."
        )
    near = f" Did you mean `{match}`?" if (match := nearest(name, dir(owner))) else ""
    return Cause("misspelt-attribute" if near else "missing-attribute", f"{kind} has nothing called `{name}`.{near}")


def missing_attribute(name: str, owner: Any) -> Cause:
    """Why an object of the learner's class lacks `name`, or still has None there."""
    kind = type(owner).__name__
    own = {method.__name__: method for method in methods(owner)}
    if "__init__" not in own and (near := nearest("__init__", [n for n in own if n.startswith("_") or "init" in n])):
        return misspelt_init(near)
    keepers = [method for method in own.values() if name in variables(method)]
    if any(name not in method.__code__.co_names for method in keepers):
        return Cause(
            "missing-self",
            f"`{name}` is only a variable of one method, so the object does not have it. Keep it in `self`.",
        )
    present = [key for key, value in getattr(owner, "__dict__", {}).items() if value is not None]
    parameters = variables(own["__init__"]) if "__init__" in own else ()  # W is no misspelling of dW
    if near := nearest(name, {*present, *own}.difference(parameters)):
        what = "misspelt-method" if near in own else "misspelt-attribute"
        return Cause(what, f"Your {kind} has no `{name}`, but it has `{near}`. Should they be the same name?")
    if any(name in _inner_functions(method) for method in own.values()):
        return Cause("wrong-indent", f"`def {name}` is indented into another method, so {kind} does not have it.")
    has = f" It has: {', '.join(present[:12])}." if present else ""
    return Cause("missing-attribute", f"Your {kind} has no `{name}` at this point. Where should it be set?{has}")


def missing_self(method: str) -> Cause:
    return Cause("missing-self", f"The first parameter of the method {method} must be `self`.")


def misspelt_init(name: str) -> Cause:
    return Cause("misspelt-method", f"`{name}` never runs. Did you mean `__init__`, with two underscores on each side?")


def _call(function: str, said: str, frame: FrameType) -> Cause:
    classes = [statement.node for statement in source_of(frame).statements if isinstance(statement.node, ast.ClassDef)]
    members = {f"{kind.name}.{getattr(member, 'name', '')}": member for kind in classes for member in kind.body}
    match members.get(function):
        case ast.FunctionDef(name, arguments, decorator_list=[]) if "self" not in [arg.arg for arg in arguments.args]:
            return missing_self(name)
    if hasattr(frame.f_locals.get("self"), function):
        return Cause("missing-self", f"To call the object's own `{function}`, put `self.` in front.")
    kinds = [value.__name__ for value in operands.on_line(frame, frame.f_lineno).values() if isinstance(value, type)]
    kind, _, method = function.partition(".")
    if f"self.{method}(self" in quote(frame, frame.f_lineno):
        return Cause("extra-self", f"Python passes `self` to {method} by itself. Leave it out of the brackets.")
    if (
        kind in kinds
        and "takes no arguments" in said
        and kind.lower() in [e.name for e in frame.f_builtins.module.program.code_files.catalog.items]
    ):
        return Cause("misspelt-name", f"`{kind}` is the class. The function is `{kind.lower()}`.")
    if kind in kinds and method not in ("", "__init__"):
        return Cause("class-not-instance", f"This is the class {kind} itself. Where it was stored, write {kind}().")
    return Cause("wrong-arguments", f"This call does not fit the function: {said}.")


def methods(owner: Any) -> list[Any]:
    """The methods of an object that the learner wrote; none for any other object."""
    classes = [kind for kind in type(owner).__mro__ if kind.__module__.startswith(MODULE_NAME)]
    return [member for kind in classes for member in vars(kind).values() if hasattr(member, "__code__")]


def variables(method: Any) -> tuple[str, ...]:
    return tuple(name for name in method.__code__.co_varnames if name not in _inner_functions(method))


def _inner_functions(method: Any) -> list[str]:
    return [constant.co_name for constant in method.__code__.co_consts if hasattr(constant, "co_name")]
