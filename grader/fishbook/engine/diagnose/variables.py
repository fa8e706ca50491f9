"""Explain a variable that Python could not find."""

import ast
import builtins
import re
import sys

from fishbook.authoring import Cause, listed, say
from fishbook.engine.catalog import spelling
from fishbook.engine.diagnose import names
from fishbook.engine.diagnose.crash_site import CrashSite
from fishbook.engine.diagnose.in_browser import lacking_package
from fishbook.engine.load.trees import nodes_in

IMPORTS = {  # a pack's manifest adds its own
    "np": "import numpy as np",
    "numpy": "import numpy",
    "plt": "import matplotlib.pyplot as plt",
    "OrderedDict": "from collections import OrderedDict",
    "defaultdict": "from collections import defaultdict",
    "deepcopy": "from copy import deepcopy",
}
IN_NUMPY = {"exp", "log", "dot", "sqrt", "array", "zeros", "zeros_like", "maximum", "argmax", "mean", "sin", "cos"}


def explain_variable(site: CrashSite) -> Cause | None:
    name = site.crash.name
    if site.crash.kind != "NameError" or not name:
        return None
    for find_cause in (_belongs_to_self, _mistyped_symbol, _not_imported, _misspelt, _in_place_of_parameter):
        if cause := find_cause(name, site):
            return cause
    if variables := site.crash.variables[:12]:
        message = say(
            "Nothing is called `{name}` here. The variables are: {names}.", name=name, names=listed(variables)
        )
        return Cause("undefined-name", message)
    return Cause("undefined-name", say("Nothing is called `{name}` here.", name=name))


def _belongs_to_self(name: str, site: CrashSite) -> Cause | None:
    instance = site.crash.instance
    if name == "self":
        return names.missing_self(site.crash.frames[-1].name)
    if instance and name in instance.names and (result := _unused_result(name, site)):
        wording = (
            "Nothing is called `{name}` here, and `{result}` is worked out but never used. Which one is the result?"
        )
        return Cause("undefined-name", say(wording, name=name, result=result))
    if instance and name in instance.names and name not in instance.blank:
        return Cause("missing-self", say("`{name}` belongs to the object, so it needs `self.` in front.", name=name))
    if instance and any(name in m.variables for m in instance.methods if m.name != site.crash.frames[-1].name):
        message = say("`{name}` is a variable of another method. To use it here too, keep it in `self`.", name=name)
        return Cause("missing-self", message)
    return None


def _unused_result(name: str, site: CrashSite) -> str | None:
    """The variable that is set just before a `return name`. With `self.` in front, that would still be wrong."""
    function = site.function()
    match function.body[-2:] if function else []:
        case [ast.Assign([ast.Name(result)]), ast.Return(ast.Name(returned)) as last] if returned == name:
            return result if last in site.statement() else None
    return None


def _mistyped_symbol(name: str, site: CrashSite) -> Cause | None:
    if name in ("le", "Ie") and re.search(rf"\b{name} ?- ?\d", site.line.code):
        message = say("`{name}` starts with a letter. A number such as 1e-4 starts with the digit 1.", name=name)
        return Cause("letter-for-digit", message)
    if name == "T" and re.search(r"\^ ?T\b", site.line.code):
        return Cause("caret-for-transpose", say("^T is how mathematics writes the transpose. NumPy writes it .T"))
    variables = set(site.crash.variables)
    if any(name[cut - 1].isdigit() and {name[:cut], name[cut:]} <= variables for cut in range(1, len(name))):
        message = say("Python reads `{name}` as one name. A product needs a * between its factors.", name=name)
        return Cause("missing-times", message)
    return None


def _not_imported(name: str, site: CrashSite) -> Cause | None:
    if name in IN_NUMPY:
        return Cause("missing-prefix", say("`{name}` belongs to NumPy, so it needs `np.` in front.", name=name))
    if name in IMPORTS and (lacking := lacking_package(IMPORTS[name].split()[1])):
        return lacking
    if line := _import_line(name, site):
        message = say("`{name}` is not imported. The file needs the line `{line}`.", name=name, line=line)
        return Cause("missing-import", message)
    return None


def _import_line(name: str, site: CrashSite) -> str | None:
    modules = {e.name: e.chapter.module_name for e in site.pack.exercises if not e.is_extra}  # a file may lack those
    source = site.source_at(site.line)
    is_spelt_otherwise = spelling(name) in map(spelling, source.definitions)
    if name in modules and modules[name] != source.path.stem and not is_spelt_otherwise:
        return f"from {modules[name]} import {name}"
    if name in sys.stdlib_module_names and f"{name}." in site.line.code:
        return f"import {name}"
    return (IMPORTS | site.pack.imports).get(name)


def _misspelt(name: str, site: CrashSite) -> Cause | None:
    # The more names there are to choose from, the closer the match has to be.
    choices = [
        (site.crash.variables, 0.66),
        (list(site.source_at(site.line).setters), 0.75),
        ([*(exercise.name for exercise in site.pack.exercises), *dir(builtins)], 0.82),
    ]
    itself = {site.crash.frames[-1].function}  # calling it would never end
    for candidates, cutoff in choices:
        if near := names.nearest(name, set(candidates) - itself, cutoff):
            message = say("Nothing is called `{name}`. Did you mean `{near}`?", name=name, near=near)
            return Cause("misspelt-name", message)
    return None


def _in_place_of_parameter(name: str, site: CrashSite) -> Cause | None:
    if not (function := site.function()):
        return None
    used = {node.id for node in nodes_in(function) if isinstance(node, ast.Name)}
    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    if unused := [parameter.arg for parameter in required if parameter.arg not in {*used, "self"}]:
        wording = (
            "Nothing is called `{name}` here, and the parameter `{unused}` is never used. Are they the same thing?"
        )
        return Cause("undefined-name", say(wording, name=name, unused=unused[0]))
    return None
