"""Explain a name, attribute or key that was not found."""

import ast
import builtins
import re
from collections.abc import Iterable
from difflib import get_close_matches
from types import FrameType
from typing import Any

import numpy as np

from fishbook.engine import catalog
from fishbook.engine.exercise import Cause
from fishbook.engine.load.namespace import MODULE_NAME
from fishbook.engine.probe import operands
from fishbook.engine.probe.frames import source_of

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
MODULES = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math", "random": "import random"}


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    by_case = {candidate.lower(): candidate for candidate in sorted(candidates) if candidate != name}
    return next((by_case[match] for match in get_close_matches(name.lower(), by_case, 1, cutoff=0.66)), None)


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    return f" Did you mean `{near}`?" if (near := nearest(name, candidates)) else ""


def explain_name(error: BaseException, frame: FrameType) -> Cause | None:
    match error:
        case UnboundLocalError():
            name = "".join(re.findall(r"'(\w+)'", str(error))[:1])
            return Cause("used-before-set", f"`{name}` is used before this function gives it a value.")
        case NameError(name=str(name)):
            return _variable(name, frame)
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


def _variable(name: str, frame: FrameType) -> Cause:
    if name == "self":
        return missing_self(frame.f_code.co_name)
    if "self" in frame.f_locals and hasattr(frame.f_locals["self"], name):
        return Cause("missing-self", f"`{name}` belongs to the object, so it needs `self.` in front.")
    if name in MODULES:
        return Cause("missing-import", f"`{name}` is not imported. The file needs the line `{MODULES[name]}`.")
    if name in ("exp", "log", "dot", "sqrt", "array", "zeros", "zeros_like", "maximum", "argmax", "mean", "sin", "cos"):
        return Cause("missing-prefix", f"`{name}` belongs to NumPy, so it needs `np.` in front.")
    exercises = [exercise.name for exercise in catalog.exercises()]
    near = did_you_mean(name, frame.f_locals) or did_you_mean(
        name, [*source_of(frame).setters, *exercises, *dir(builtins)]
    )
    if "self" in frame.f_locals and any(name in _variables(method) for method in methods(frame.f_locals["self"])):
        return Cause("missing-self", f"`{name}` is a variable of another method, and ended with it. Keep it in `self`.")
    if near:
        return Cause("misspelt-name", f"Nothing is called `{name}`.{near}")
    known = ", ".join(list(frame.f_locals)[:12])
    return Cause(
        "undefined-name", f"Nothing is called `{name}` here." + (f" The variables are: {known}." if known else "")
    )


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
    near = did_you_mean(name, dir(owner))
    return Cause("misspelt-attribute" if near else "missing-attribute", f"{kind} has nothing called `{name}`.{near}")


def missing_attribute(name: str, owner: Any) -> Cause:
    """Why an object of the learner's class lacks `name`, or still has None there."""
    kind = type(owner).__name__
    own = {method.__name__: method for method in methods(owner)}
    if "__init__" not in own and (near := nearest("__init__", [n for n in own if n.startswith("_") or "init" in n])):
        return misspelt_init(near)
    keepers = [method for method in own.values() if name in _variables(method)]
    if any(name not in method.__code__.co_names for method in keepers):
        return Cause("missing-self", f"`{name}` is a plain variable that ends with its method. Keep it in `self`.")
    present = [key for key, value in getattr(owner, "__dict__", {}).items() if value is not None]
    parameters = _variables(own["__init__"]) if "__init__" in own else ()  # W is no misspelling of dW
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
    if (kind := function.partition(".")[0]) in kinds:
        return Cause("class-not-instance", f"This is the class {kind} itself. To make a layer, write {kind}().")
    return Cause("wrong-arguments", f"This call does not fit the function: {said}.")


def methods(owner: Any) -> list[Any]:
    """The methods of an object that the learner wrote; none for any other object."""
    classes = [kind for kind in type(owner).__mro__ if kind.__module__ == MODULE_NAME]
    return [member for kind in classes for member in vars(kind).values() if hasattr(member, "__code__")]


def _variables(method: Any) -> tuple[str, ...]:
    return tuple(name for name in method.__code__.co_varnames if name not in _inner_functions(method))


def _inner_functions(method: Any) -> list[str]:
    return [constant.co_name for constant in method.__code__.co_consts if hasattr(constant, "co_name")]
