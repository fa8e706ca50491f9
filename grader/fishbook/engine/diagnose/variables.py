"""Explain a variable that Python could not find."""

import builtins
import re
import sys
from types import FrameType

from fishbook.authoring import Cause
from fishbook.engine.diagnose import names
from fishbook.engine.run.frames import quote, source_of

IMPORTS = {
    "np": "import numpy as np",
    "numpy": "import numpy",
    "plt": "import matplotlib.pyplot as plt",
    "OrderedDict": "from collections import OrderedDict",
    "defaultdict": "from collections import defaultdict",
    "deepcopy": "from copy import deepcopy",
    "load_mnist": "from fishbook import load_mnist",
}
IN_NUMPY = {"exp", "log", "dot", "sqrt", "array", "zeros", "zeros_like", "maximum", "argmax", "mean", "sin", "cos"}


def explain_variable(name: str, frame: FrameType) -> Cause:
    owner = frame.f_locals.get("self")
    if name == "self":
        return names.missing_self(frame.f_code.co_name)
    if "self" in frame.f_locals and hasattr(owner, name):
        return Cause("missing-self", f"`{name}` belongs to the object, so it needs `self.` in front.")
    if any(name in names.variables(method) for method in names.methods(owner)):
        return Cause(
            "missing-self", f"`{name}` is a variable of another method. To use it here too, keep it in `self`."
        )
    return _mistyped_symbol(name, frame) or _not_imported(name, frame) or _misspelt(name, frame)


def _mistyped_symbol(name: str, frame: FrameType) -> Cause | None:
    line = quote(frame, frame.f_lineno)
    if name in ("le", "Ie") and re.search(rf"\b{name} ?- ?\d", line):
        return Cause(
            "letter-for-digit", f"`{name}` starts with a letter. A number such as 1e-4 starts with the digit 1."
        )
    if name == "T" and re.search(r"\^ ?T\b", line):
        return Cause("caret-for-transpose", "^T is how mathematics writes the transpose. NumPy writes it .T")
    for cut in range(1, len(name)):
        if name[:cut] in frame.f_locals and name[cut:] in frame.f_locals and name[cut - 1].isdigit():
            return Cause(
                "missing-times", f"Python reads `{name}` as one name. A product needs a * between its factors."
            )
    return None


def _not_imported(name: str, frame: FrameType) -> Cause | None:
    if name in IN_NUMPY:
        return Cause("missing-prefix", f"`{name}` belongs to NumPy, so it needs `np.` in front.")
    line = IMPORTS.get(name)
    if name in sys.stdlib_module_names and f"{name}." in quote(frame, frame.f_lineno):
        line = f"import {name}"
    if not names.nearest(name, source_of(frame).definitions, cutoff=1):
        for exercise in (
            exercise
            for exercise in frame.f_builtins.module.program.code_files.catalog.exercises
            if exercise.name == name
        ):
            line = f"from {exercise.chapter.module_name} import {name}"
    return Cause("missing-import", f"`{name}` is not imported. The file needs the line `{line}`.") if line else None


def _misspelt(name: str, frame: FrameType) -> Cause:
    in_file, exercises = (
        source_of(frame).setters,
        [exercise.name for exercise in frame.f_builtins.module.program.code_files.catalog.items],
    )
    # The more names there are to choose from, the closer the match has to be.
    near = names.nearest(name, frame.f_locals) or names.nearest(name, in_file, 0.75)
    if near := near or names.nearest(name, [*exercises, *dir(builtins)], 0.82):
        return Cause("misspelt-name", f"Nothing is called `{name}`. Did you mean `{near}`?")
    known = f" The variables are: {', '.join(list(frame.f_locals)[:12])}." if frame.f_locals else ""
    return Cause("undefined-name", f"Nothing is called `{name}` here.{known}")
