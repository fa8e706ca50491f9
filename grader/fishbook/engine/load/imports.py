"""What `import` gives to loaded code: the reader's own files by the loader, and packages nearly as they are."""

import builtins
import importlib.util
import os
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from fishbook.basics.words import in_english
from fishbook.engine.load import magics
from fishbook.engine.load.files import ALWAYS_INSTALLED
from fishbook.engine.load.mine import MINE
from fishbook.engine.load.shell import Shell
from fishbook.engine.load.source import Source
from fishbook.engine.load.units import BY_PATH

if TYPE_CHECKING:
    from fishbook.engine.load.program import Program

NOTHING = object()
WRAPPED = {"time", "os", "importlib", "matplotlib", "pylab", "pdb", "fishbook"}


class Borrowed(Exception):
    """The code asked the reference for an answer that it has to give itself."""

    latest: "Borrowed | None" = None  # it counts even if the code catches it

    def __init__(self, exercise_id: str) -> None:
        super().__init__(exercise_id)
        Borrowed.latest = self


class NotGiven(Exception):
    """The code needs the kit's answer to an earlier exercise, and that answer is private."""


def _print(*values: Any, **options: Any) -> None:
    # Formatting arrays that nobody will see could push a right answer over its time limit.
    if not getattr(options.get("file") or sys.stdout, "is_full", False):
        print(*values, **options)


def _input(prompt: object = "") -> str:
    """A kernel puts an `input` of its own among the builtins, which does not read from sys.stdin."""
    _print(prompt, end="")
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.removesuffix("\n")


def _display(*values: Any, **_: Any) -> None:
    for value in values:
        _print(value)


def _nothing(*_: Any, **__: Any) -> None:
    """For a call that only shows something, or waits for someone to look."""


def _as_it_is(first: Any = None, *_: Any, **__: Any) -> Any:
    return _as_it_is if first is None or isinstance(first, str) else first


SHELL = Shell()
BUILTINS = {name: value for name, value in vars(builtins).items() if name not in ("display", "get_ipython")}
BUILTINS |= {"print": _print, "exit": sys.exit, "quit": sys.exit, "input": _input, magics.SHELL: SHELL}
NOTEBOOK_BUILTINS = BUILTINS | {"display": _display, "get_ipython": lambda: SHELL, "_": ""}

# A progress bar, a compiler or a formula on show changes no result, so it need not be installed.
ORNAMENTS = {
    "tqdm": SimpleNamespace(tqdm=_as_it_is, trange=lambda *limits, **_: range(*limits)),
    "numba": SimpleNamespace(jit=_as_it_is, njit=_as_it_is, prange=range),
    "IPython": SimpleNamespace(get_ipython=lambda: SHELL),
    "IPython.display": SimpleNamespace(
        display=_display,
        clear_output=_nothing,
        **dict.fromkeys(("HTML", "Image", "Latex", "Markdown", "Math"), _nothing),
    ),
}
ORNAMENTS["IPython"].display = ORNAMENTS["IPython.display"]


def load(program: "Program", importer: Source, name: str, members: Sequence[str], level: int) -> Any:
    """Import as `__import__` does: `import a.b` gives `a`, and `from a.b import c` gives the innermost, `a.b`."""
    code_files, parts = program.code_files, name.split(".")
    wanted = parts if members else parts[:1]
    if f"{name}.".startswith(f"{MINE}."):  # the real one would search the disk for a workspace, perhaps the grader's
        raise _not_found(name)
    if level:
        path = code_files.relative_module(importer, name, level)
        if not code_files.has_module(path):
            raise _not_found(name)
        return Own(program, path, code_files.module_source(path), members)
    if source := _in_working_folder(program, importer, name):
        return Own(program, source.path.with_suffix(""), source, members)
    if name.startswith(BY_PATH) or ".".join(wanted) in importer.written:
        if not (source := code_files.named_source(importer, name)):
            raise _not_found(name.removeprefix(BY_PATH))
        return Own(program, PurePath(name), source, members)
    if parts[0] in ORNAMENTS:
        return ORNAMENTS.get(".".join(wanted), ORNAMENTS[parts[0]])
    pack = program.item.chapter.pack
    if parts[0] == "solutions" and {*parts[1:]} <= {chapter.module_name for chapter in pack.chapters}:
        parts, wanted = [pack.solutions_package, *parts[1:]], [pack.solutions_package, *wanted[1:]]
    elif folder := _own_folder(program, importer, name):
        paths = [folder.joinpath(*parts[:end]) for end in range(1, len(parts) + 1)]
        packages = [Own(program, path, code_files.module_source(path), members) for path in paths]
        return packages[len(wanted) - 1]
    if not (program.may_import(package := parts[0].partition(".")[0]) and _is_installed(package)):
        raise _not_found(name)
    with program.clock.paused():
        __import__(".".join(parts), fromlist=members)
    return _wrapped(program, importer, sys.modules[".".join(wanted)])


def _is_installed(package: str) -> bool:
    return package in sys.modules or importlib.util.find_spec(package) is not None


def _not_found(name: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(f"No module named {name!r}", name=name)


def _in_working_folder(program: "Program", importer: Source, name: str) -> Source | None:
    """A notebook's modules come from wherever it has moved to, and it may have copied or written them there."""
    is_module = name.isidentifier() and name not in ALWAYS_INSTALLED and name not in importer.written
    if not (program.full_run and importer.is_notebook and (is_module or name.startswith(BY_PATH))):
        return None
    file = name if name.endswith((".py", ".ipynb")) else f"{name}.py"
    return program.file_as_seen(Path(file), importer) if os.path.isfile(file) else None


def _own_folder(program: "Program", importer: Source, name: str) -> PurePath | None:
    """Where a module of the reader's lies, or a folder with no __init__.py, as in `from common import functions`."""
    if folder := program.code_files.folder_with(name, importer, program.added_folders):
        return folder
    parts = name.split(".")
    if parts[0] in ALWAYS_INSTALLED or parts[0] in sys.modules:
        return None
    if (spec := importlib.util.find_spec(parts[0])) and spec.origin is not None:
        return None
    for folder in importer.path.parents[:2]:
        if program.code_files.has_module(folder.joinpath(*parts)):
            return folder
    raise _not_found(name)


def star_member(module: Any, name: str) -> Any:
    """What `from module import *` would give for `name`, or NOTHING."""
    if isinstance(module, Own):
        return module.__star_member__(name)
    return getattr(module, name, NOTHING) if name in _public_names(module) else NOTHING


def _public_names(module: Any) -> Sequence[str]:
    return getattr(module, "__all__", None) or [name for name in dir(module) if not name.startswith("_")]


class Own:
    """A module or package among the reader's files. Its own names are odd, so as not to hide any of theirs."""

    def __init__(self, program: "Program", path: PurePath, source: Source | None, members: Sequence[str] = ()) -> None:
        module = source and program.module(source)
        vars(self).update(__name__=path.name, __program__=program, __place__=path, __loaded__=module, __taken__=members)

    def __star_member__(self, name: str) -> Any:
        has_list = self.__loaded__ and "__all__" in self.__loaded__.source.setters
        is_public = name in self.__loaded__.export("__all__") if has_list else not name.startswith("_")
        return self.__member__(name) if is_public else NOTHING

    def __member__(self, name: str) -> Any:
        try:
            return self.__loaded__.export(name) if self.__loaded__ else NOTHING
        except KeyError:
            return NOTHING

    def __setattr__(self, name: str, value: Any) -> None:
        (self.__loaded__.names if self.__loaded__ else vars(self))[name] = value

    def __getattr__(self, name: str) -> Any:
        program, module, inner = self.__program__, self.__loaded__, self.__place__ / name
        if (value := self.__member__(name)) is not NOTHING:
            return value
        if name == "__all__":
            return [name for name in (module.names if module else ()) if not name.startswith("_")]
        if program.code_files.has_module(inner):
            return Own(program, inner, program.code_files.module_source(inner))
        words = in_english((module and module.source.problem) or f"{self.__name__} has nothing called {name}")
        return getattr(Absent(program, ImportError(words) if name in self.__taken__ else AttributeError(words)), name)


class Absent:
    """A module that is not there. That matters only once something other than an earlier exercise is taken from it."""

    __all__ = ("np",)  # the book's own modules hand NumPy on

    def __init__(self, program: "Program", error: ImportError | AttributeError) -> None:
        self.__program = program
        self.__error = error

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__program.fill_in(name)
        except KeyError:
            if name == "np":
                return np
            readers_modules = self.__program.item.chapter.pack.readers_modules
            if name in readers_modules or name in str(self.__error.name).split(".")[1:]:
                return self
            raise self.__error.with_traceback(None) from None


class Installed:
    """A real module, less the few calls that would hold up or end the run, or hand over the answer."""

    def __init__(self, program: "Program", importer: Source, module: ModuleType) -> None:
        vars(self).update(_program=program, _importer=importer, _module=module)

    def __getattr__(self, name: str) -> Any:
        program, importer, module = self._program, self._importer, self._module
        match module.__name__, name:
            case _, "__all__":
                return _public_names(module)
            case "time", "sleep":
                return program.clock.sleep
            case "os", "_exit":
                return sys.exit
            case "matplotlib.pyplot" | "matplotlib.pylab" | "pylab", "show" | "pause" | "waitforbuttonpress" | "ginput":
                return _nothing
            case "fishbook.notebook", "check" | "use_assignment" | "use_pack":
                return _nothing
            case "pdb", "set_trace":
                return sys.breakpointhook  # which does nothing where nobody is there to debug
            case "importlib", "import_module":
                return program.module(importer).import_module
            case "importlib", "reload":
                return _as_it_is
        pack = program.item.chapter.pack
        if module.__name__ == pack.solutions_package and any(c.module_name == name for c in pack.chapters):
            return load(program, importer, f"solutions.{name}", ["*"], 0)
        value = getattr(module, name)
        if module.__name__.startswith(f"{pack.solutions_package}."):
            return program.from_solutions(value)
        return _wrapped(program, importer, value) if isinstance(value, ModuleType) else value


def _wrapped(program: "Program", importer: Source, module: ModuleType) -> Any:
    return Installed(program, importer, module) if module.__name__.partition(".")[0] in WRAPPED else module
