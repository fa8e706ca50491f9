"""Let a learner's code do what it likes, with no effect outside a scratch folder. See docs/confinement.md.

wall.py refuses whatever would leave the scratch folder. The rest is there so that few things ever meet the wall, and so
that a right answer which does meet it still passes.
"""

import builtins
import importlib
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from fishbook.engine.guard import callers, file_calls, logs, other_calls, packages, wall
from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.guard.patches import Patches, Real, Switches
from fishbook.engine.guard.refusal import FILES

TABLES = (file_calls.STAND_INS, other_calls.STAND_INS, packages.STAND_INS)
MODULES = {name for table in TABLES for name in table} | {"glob"}
SWITCHES = {name: [Switches(table[name]) for table in TABLES if name in table] for name in MODULES}
NUMPY_OPENERS = importlib.import_module("numpy.lib._datasource")._file_openers._file_openers  # by the file's suffix
KNOWN_PACKAGES = {"numpy", "matplotlib", "fishbook", *sys.stdlib_module_names}  # no file of theirs escapes the wall


@contextmanager
def guard(folder: Path, *own_builtins: dict[str, Any]) -> Iterator[Overlay]:
    """`folder` holds the code's data files. `own_builtins` are the copies of Python's builtins that it sees."""
    wall.build()
    with ExitStack() as undo:
        overlay, patches = Overlay(folder), Patches(undo)
        overlay.after_import = partial(_patch_modules, patches)
        undo.callback(overlay.close)
        undo.callback(sys.path.__setitem__, slice(None), sys.path.copy())
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        for names in own_builtins:
            patches.apply(names, OWN_OPEN)
        patches.apply(NUMPY_OPENERS, NUMPY_OPEN)
        patches.apply(vars(builtins), IMPORT)
        patches.apply(vars(importlib), IMPORT_MODULE)
        other_calls.follow_later_calls(patches)
        logs.set_logs_aside(patches)
        _patch_modules(patches)
        with callers.working_in(overlay):
            yield overlay


@contextmanager
def naming_refusals() -> Iterator[None]:
    """Where a file is missing after a refusal, let the error say so."""
    try:
        yield
    except FileNotFoundError as error:
        if (refusal := callers.current_refusal()) and refusal.action != FILES:
            error.strerror = f"{refusal} {error.strerror}" if error.strerror else None
            error.args = (f"{refusal} {error.args[-1] if error.args else ''}",)
        raise


def _patch_modules(patches: Patches) -> None:
    """Those that are loaded, and have not been patched yet."""
    for name in (sys.modules.keys() & MODULES) - patches.modules:
        if module := sys.modules.get(name):
            patches.modules.add(name)
            for switches in SWITCHES[name]:
                patches.apply(vars(module), switches)
            if name == "matplotlib.pyplot":
                packages.set_figures_aside(patches)
            if name == "glob":
                file_calls.redirect_globber(patches, module)


def _import(overlay: Overlay, real: Real, /, name: str, *arguments: Any, **options: Any) -> Any:
    """Patch what an import brings, once it is whole: a package imports others while it sets itself up."""
    after_import, overlay.after_import = overlay.after_import, None
    try:
        module = real(name, *arguments, **options)
    finally:
        if after_import:
            overlay.after_import = after_import
    if after_import and overlay.is_open:
        after_import()
        if getattr(module, "__name__", "").partition(".")[0] not in KNOWN_PACKAGES:
            overlay.move_in()
    return module


def _loads_nothing(*arguments: Any, **options: Any) -> bool:
    """Is it of a module that is there and needs no patch? Every answer imports NumPy, and Matplotlib's calls import."""
    match arguments:
        case (("numpy" | "math") as name,) if name in sys.modules:
            return options == {"fromlist": ()}
        case (str(name),) if name.startswith("fishbook.") and name in sys.modules:  # such as an earlier chapter
            return not hasattr(sys.modules[name], "__path__")
        case (str(name), _, _, [_, *_], 0) if name in sys.modules and name not in MODULES:
            return name.partition(".")[0] in KNOWN_PACKAGES and not hasattr(sys.modules[name], "__path__")
    return False


OWN_OPEN = Switches({"open": file_calls.open_file})
NUMPY_OPEN = Switches({None: file_calls.open_file})
IMPORT = Switches({"__import__": _import}, _loads_nothing)
IMPORT_MODULE = Switches({"import_module": _import})
