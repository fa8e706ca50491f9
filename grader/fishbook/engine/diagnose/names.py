"""Explain an attribute or key that was not found, or a call that did not fit."""

import ast
import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np

from fishbook.authoring import Cause, listed, say
from fishbook.engine.diagnose.crash_site import CrashSite
from fishbook.engine.run.facts import Members
from fishbook.engine.run.inspection import members_of

LONGEST_NAME = 60  # comparing two names takes time with the square of their length, or more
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
    "math": "math",
}


def nearest(name: str, candidates: Iterable[str], cutoff: float = 0.66) -> str | None:
    """The closest in spelling. Of those that differ only in case, one that starts as `name` does."""
    if len(name) > LONGEST_NAME:
        return None
    ordered = sorted(set(candidates) - {name}, key=lambda candidate: (candidate[:1] == name[:1], candidate))
    by_case = {candidate.lower(): candidate for candidate in ordered}
    return next((by_case[match] for match in get_close_matches(name.lower(), by_case, 1, cutoff)), None)


def explain_name(site: CrashSite) -> Cause | None:
    crash = site.crash
    if crash.in_stand_in:  # there, a missing name is no typo: the learner called it wrongly, or too early
        return None
    match crash.kind:
        case "UnboundLocalError" if name := re.search(r"'(\w+)'", crash.text):
            message = say("`{name}` is used before this function gives it a value.", name=name[1])
            return Cause("used-before-set", message)
        case "AttributeError" if crash.owner:
            return _attribute(crash.name, crash.owner)
        case "AttributeError" if name := re.search(r"(?:`np\.|'numpy' has no attribute ')(\w+)", crash.text):
            return _attribute(name[1], members_of(np))
        case "KeyError" if crash.text:
            return _key(site)
        case "TypeError" if call := re.match(r"([\w.<>]+)\(\) (takes|missing|got) ", crash.text):
            return _call(call[1], site)
    return None


def _key(site: CrashSite) -> Cause:
    key = site.crash.text  # a KeyError says just the repr of its key
    nodes = site.statement()
    updated = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    asked = {
        ast.unparse(node.value)
        for node in nodes
        if isinstance(node, ast.Subscript) and (isinstance(node.ctx, ast.Load) or node in updated)
        if not isinstance(node.slice, ast.Constant) or repr(node.slice.value) == key
    }
    dicts = [o for o in site.crash.operands if o.code in asked and o.keys is not None and key not in o.keys]
    if not dicts:
        return Cause("misspelt-key", say("There is no key {key}.", key=key))
    if not dicts[0].keys:
        wording = "`{code}` is still empty, so it has no key {key}. Where does it get its first value for that key?"
        return Cause("misspelt-key", say(wording, code=dicts[0].code, key=key))
    if key.isdigit() and not any(other.isdigit() for other in dicts[0].keys):
        wording = "`{code}` is a dict, so its values are found by key, not by position. The keys are {keys}."
        return Cause("misspelt-key", say(wording, code=dicts[0].code, keys=listed(dicts[0].keys[:12])))
    wording = "There is no key {key} in `{code}`. The keys are {keys}."
    return Cause("misspelt-key", say(wording, key=key, code=dicts[0].code, keys=listed(dicts[0].keys[:12])))


def _attribute(name: str, owner: Members) -> Cause:
    if owner.own_name == "numpy" and name in REMOVED_FROM_NUMPY:
        message = say(
            "np.{name} is in older books, but NumPy has since removed it. Write {code} instead.",
            name=name,
            code=REMOVED_FROM_NUMPY[name],
        )
        return Cause("removed-from-numpy", message)
    if owner.methods:
        return missing_attribute(name, owner)
    if hasattr(np.ndarray, name) and {"list", "tuple", "int", "float"}.intersection(owner.bases):
        message = say(
            "A value of type {type} has no `{name}`. Only a NumPy array has.", type=owner.type_name, name=name
        )
        return Cause("not-an-array", message)
    if "str" in owner.bases:
        message = say(
            "This is text, which has no `{name}`. A loop over a dict gives its keys, not its values.", name=name
        )
        return Cause("loop-over-keys", message)
    if owner.own_name:
        lacks = say("{owner} has nothing called `{name}`.", owner=owner.own_name, name=name)
    else:
        lacks = say("A value of type {type} has nothing called `{name}`.", type=owner.type_name, name=name)
    if near := nearest(name, owner.names):
        return Cause("misspelt-attribute", say("{sentence} Did you mean `{near}`?", sentence=lacks, near=near))
    return Cause("missing-attribute", lacks)


def missing_attribute(name: str, owner: Members) -> Cause:
    """Why an object of the learner's class lacks `name`, or still has None there."""
    kind = owner.type_name
    own = {method.name: method for method in owner.methods}
    if "__init__" not in own and (near := nearest("__init__", [n for n in own if n.startswith("_") or "init" in n])):
        return misspelt_init(near)
    if any(name in method.variables and name not in method.other_names for method in own.values()):
        message = say(
            "`{name}` is only a variable of one method, so the object does not have it. Keep it in `self`.", name=name
        )
        return Cause("missing-self", message)
    parameters = own["__init__"].variables if "__init__" in own else ()  # W is no misspelling of dW
    if near := nearest(name, {*owner.filled, *own}.difference(parameters)):
        message = say(
            "Your {type} has no `{name}`, but it has `{near}`. Should they be the same name?",
            type=kind,
            name=name,
            near=near,
        )
        return Cause("misspelt-method" if near in own else "misspelt-attribute", message)
    if any(name in method.inner_functions for method in own.values()):
        message = say("`def {name}` is indented into another method, so {type} does not have it.", name=name, type=kind)
        return Cause("wrong-indent", message)
    message = say("Your {type} has no `{name}` at this point. Where should it be set?", type=kind, name=name)
    if owner.filled:
        message = say("{sentence} It has: {names}.", sentence=message, names=listed(owner.filled[:12]))
    return Cause("missing-attribute", message)


def missing_self(method: str) -> Cause:
    return Cause("missing-self", say("The first parameter of the method {name} must be `self`.", name=method))


def misspelt_init(name: str) -> Cause:
    message = say("`{name}` never runs. Did you mean `__init__`, with two underscores on each side?", name=name)
    return Cause("misspelt-method", message)


def _call(function: str, site: CrashSite) -> Cause:
    crash = site.crash
    statements = site.source_at(site.line).statements
    classes = [statement.node for statement in statements if isinstance(statement.node, ast.ClassDef)]
    members = {f"{kind.name}.{getattr(member, 'name', '')}": member for kind in classes for member in kind.body}
    match members.get(function):
        case ast.FunctionDef(name, arguments, decorator_list=[]) if "self" not in [arg.arg for arg in arguments.args]:
            return missing_self(name)
    if crash.instance and function in crash.instance.names:
        return Cause("missing-self", say("To call the object's own `{name}`, put `self.` in front.", name=function))
    kind, _, method = function.partition(".")
    if f"self.{method}(self" in site.line.code:
        message = say("Python passes `self` to {name} by itself. Leave it out of the brackets.", name=method)
        return Cause("extra-self", message)
    if any(operand.class_name == kind for operand in crash.operands):
        is_function_too = any(exercise.name == kind.lower() for exercise in site.pack.exercises)
        if is_function_too and "takes no arguments" in crash.text:
            message = say("`{type}` is the class. The function is `{function}`.", type=kind, function=kind.lower())
            return Cause("misspelt-name", message)
        if method not in ("", "__init__") and not re.search(rf"\b{kind}\(.*\)\.{re.escape(method)}\(", site.line.code):
            message = say("This is the class {type} itself. Where it was stored, write {type}().", type=kind)
            return Cause("class-not-instance", message)
    error, _, near = crash.text.partition(". Did you mean ")  # which Python adds from 3.13 on
    unfit = say("This call does not fit the function: {error}.", error=error)
    if near:
        unfit = say("{sentence} Did you mean `{near}`?", sentence=unfit, near=near.strip("'?"))
    return Cause("wrong-arguments", unfit)
