"""What `import` gives to loaded code: the reader's own files lazily, and installed packages nearly as they are."""

import builtins
import importlib.util
import sys
from collections.abc import Sequence
from pathlib import PurePath
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from fishbook.engine import catalog
from fishbook.engine.load.reading import Document
from fishbook.engine.load.source import Source

if TYPE_CHECKING:
    from fishbook.engine.load.namespace import Program

NOTHING = object()
NOWHERE = Source(PurePath("nowhere"), Document([]))
ALWAYS_INSTALLED = {"numpy", "matplotlib", "scipy", "fishbook", *sys.stdlib_module_names}
WRAPPED = {"time", "os", "importlib", "matplotlib", "pylab", "pdb", "fishbook"}
BOOK_MODULES = {"functions", "gradient", "layers", "optimizer", "util"}  # in its folder `common`


class Borrowed(Exception):
    """The code asked the reference for an answer that it has to give itself."""


def _print(*values: Any, **options: Any) -> None:
    # Formatting arrays that nobody will see could push a right answer over its time limit.
    if not getattr(options.get("file") or sys.stdout, "is_full", False):
        print(*values, **options)


BUILTINS = vars(builtins) | {"print": _print, "exit": sys.exit, "quit": sys.exit}


def _as_it_is(first: Any = None, *_: Any, **__: Any) -> Any:
    return _as_it_is if first is None or isinstance(first, str) else first


# A progress bar or a compiler changes no result, so it need not be installed.
ORNAMENTS = {
    "tqdm": SimpleNamespace(tqdm=_as_it_is, trange=lambda *limits, **_: range(*limits)),
    "numba": SimpleNamespace(jit=_as_it_is, njit=_as_it_is, prange=range),
}


def load(program: "Program", importer: Source, name: str, members: Sequence[str], level: int) -> Any:
    """Import as `__import__` does: `import a.b` gives `a`, and `from a.b import c` gives the innermost, `a.b`."""
    parts = name.split(".") if name else []
    wanted = parts if members else parts[:1]
    if level:
        module = importer.path.parents[min(level, len(importer.path.parents)) - 1].joinpath(*parts)
        if not program.library.has_module(module):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return Own(program, module)
    if parts[0] in ORNAMENTS:
        return ORNAMENTS[parts[0]]
    if _is_reference(parts):
        parts, wanted = ["fishbook", *parts], ["fishbook", *wanted]
    elif parts[0] not in ALWAYS_INSTALLED:
        if folder := program.library.folder_with(name, importer):
            return Own(program, folder.joinpath(*wanted))
        if name not in sys.modules and not _is_installed(parts[0]):
            return _own_package(program, importer.path, parts, wanted)
    with program.clock.paused():
        __import__(".".join(parts), fromlist=members)
    return _wrapped(program, sys.modules[".".join(wanted)])


def _is_reference(parts: list[str]) -> bool:
    return parts[0] == "solutions" and all(f"{part}.py" in catalog.file_names().values() for part in parts[1:])


def _is_installed(package: str) -> bool:
    spec = importlib.util.find_spec(package)
    return spec is not None and spec.origin is not None


def _own_package(program: "Program", importer: PurePath, parts: list[str], wanted: list[str]) -> "Own":
    """A folder of the reader's with no __init__.py, as in `from common import functions`."""
    for folder in importer.parents[:2]:
        if program.library.has_module(folder.joinpath(*parts)):
            return Own(program, folder.joinpath(*wanted))
    raise ModuleNotFoundError(f"No module named {'.'.join(parts)!r}", name=".".join(parts))


def star_member(module: Any, name: str) -> Any:
    """What `from module import *` would give for `name`, or NOTHING."""
    if isinstance(module, Absent):
        return module.np if name == "np" else NOTHING
    if isinstance(module, Own):
        return module.member(name)
    return getattr(module, name, NOTHING) if name in getattr(module, "__all__", [name]) else NOTHING


class Own:
    """A module or package among the reader's files."""

    def __init__(self, program: "Program", path: PurePath) -> None:
        self.__name__ = path.name
        self.__program = program
        self.__path = path

    def member(self, name: str) -> Any:
        source = self.__program.library.module_source(self.__path)
        try:
            return self.__program.module(source).export(name) if source else NOTHING
        except KeyError:
            return NOTHING

    def __getattr__(self, name: str) -> Any:
        if (value := self.member(name)) is not NOTHING:
            return value
        if self.__program.library.has_module(self.__path / name):
            return Own(self.__program, self.__path / name)
        source = self.__program.library.module_source(self.__path)
        error = ImportError(source and source.problem or f"{self.__name__} has nothing called {name}")
        return getattr(Absent(self.__program, error), name)


class Absent:
    """A module that is not there. That matters only once something other than an earlier exercise is taken from it."""

    def __init__(self, program: "Program", error: ImportError) -> None:
        self.__program = program
        self.__error = error

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__program.fill_in(name)
        except KeyError:
            if name == "np":  # the book's own modules hand NumPy on
                return np
            if name in BOOK_MODULES or name in str(self.__error.name).split(".")[1:]:
                return self
            raise self.__error.with_traceback(None) from None


class Installed:
    """A real module, less the few calls that would hold up or end the run, or hand over the answer."""

    def __init__(self, program: "Program", module: ModuleType) -> None:
        vars(self).update(_program=program, _module=module)

    def __getattr__(self, name: str) -> Any:
        program, module = self._program, self._module
        match module.__name__, name:
            case "time", "sleep":
                return program.clock.sleep
            case "os", "_exit":
                return sys.exit
            case "matplotlib.pyplot" | "matplotlib.pylab" | "pylab", "show" | "pause" | "waitforbuttonpress" | "ginput":
                return lambda *_, **__: None
            case "pdb", "set_trace":
                return sys.breakpointhook  # which does nothing where nobody is there to debug
            case "importlib", "import_module":
                return lambda name: load(program, NOWHERE, name, ["*"], 0)
            case "fishbook.solutions", _ if f"{name}.py" in catalog.file_names().values():
                return load(program, NOWHERE, f"fishbook.solutions.{name}", ["*"], 0)
        value = getattr(module, name)
        if module.__name__.startswith("fishbook.solutions."):
            for exercise in catalog.exercises():
                if exercise.order >= program.exercise.order and not exercise.parts and value is exercise.reference:
                    raise Borrowed(exercise.id)
        return _wrapped(program, value) if isinstance(value, ModuleType) else value


def _wrapped(program: "Program", module: ModuleType) -> Any:
    return Installed(program, module) if module.__name__.partition(".")[0] in WRAPPED else module
