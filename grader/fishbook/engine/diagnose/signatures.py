"""Explain why a check could not even call the learner's function or method."""

import inspect
from typing import Any

from fishbook.authoring import Cause, Exercise
from fishbook.engine.diagnose import names
from fishbook.engine.run.subject import CannotCall


def explain_call(error: CannotCall, exercise: Exercise) -> Cause:
    target, name = error.target, error.name
    if error.arguments is None:
        cause = names.missing_attribute(name, target)
        if cause.name in ("missing-attribute", "missing-self") and hasattr(exercise.reference, name):
            return Cause(
                "missing-method", f"Your {exercise.name} has no method `{name}`. Is it indented into the class?"
            )
        return cause
    if not callable(target):
        return Cause("not-a-function", f"`{name}` is a value of type {type(target).__name__}, so it cannot be called.")

    function = getattr(target, "__func__", target)
    if isinstance(target, type):
        function = target.__init__  # type: ignore[misc]
        if function is object.__init__:
            near = names.nearest("__init__", [key for key in vars(target) if "ini" in key or "int_" in key])
            return names.misspelt_init(near) if near else Cause("missing-method", f"Your {name} has no `__init__`.")
    yours = _parameters(function)
    if function is not target and yours[:1] != ["self"]:
        return names.missing_self(function.__name__)
    expected = _parameters(getattr(exercise.reference, name, exercise.reference))
    yours, expected = ([parameter for parameter in listed if parameter != "self"] for listed in (yours, expected))
    return Cause(
        "wrong-signature",
        f"The check calls {name}({', '.join(expected[: error.arguments])}), which does not fit your "
        f"{name}({', '.join(yours)}): {error.__cause__}.",
    )


def _parameters(function: Any) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # some built-in functions do not say
        return ["..."]
