"""Stands in for IPython's shell. It acts on folders, files and variables as checked code does: under the guard."""

import builtins
import glob
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from types import FrameType, SimpleNamespace
from typing import Any, NoReturn

from fishbook.engine.guard.refusal import PROGRAMS, Refused
from fishbook.engine.load.magics import FILE_COMMAND, file_to_run
from fishbook.engine.load.units import BY_PATH

PREVIOUS = "FISHBOOK_PREVIOUS_FOLDER"  # in the environment, which the guard puts back after each run
VARIABLE = re.compile(r"\$?\{([^{}]+)\}|\$([\w.]*\w)")


class Shell:
    def cd(self, arguments: str) -> None:
        folder = re.sub(r"^-q +", "", _expanded(arguments)).strip("\"'").replace("\\ ", " ")
        with suppress(OSError):  # IPython only prints the error
            before = os.getcwd()
            os.chdir(os.environ.get(PREVIOUS, before) if folder == "-" else os.path.expanduser(folder))
            os.environ[PREVIOUS] = before

    pushd = cd

    def popd(self, _arguments: str) -> None:
        self.cd("-")

    def writefile(self, arguments: str, contents: str) -> None:
        name = re.sub(r"^(-a|--append) +", "", arguments)
        with open(_expanded(name).strip("\"'"), "w" if name == arguments else "a", encoding="utf-8") as file:
            file.write(contents)

    def pwd(self, _arguments: str) -> str:
        return os.getcwd()

    def env(self, arguments: str) -> Any:
        text = _expanded(arguments)
        name, is_set, value = text.partition("=" if "=" in text else " ")
        if is_set:
            os.environ[name.strip()] = value.strip()
            return None
        return os.environ[name] if name else dict(os.environ)

    set_env = env

    def timeit(self, _arguments: str) -> SimpleNamespace:
        """Nothing is timed, since no answer can depend on how long something took."""
        second = 1.0
        times = dict.fromkeys(("best", "worst", "average", "stdev", "compile_time"), second)
        return SimpleNamespace(**times, loops=1, repeat=1, timings=[second], all_runs=[second])

    def reset(self, arguments: str) -> None:
        """Bring back the built-in names. The others stay, for the answers above that use them."""
        if all(word.startswith("-") for word in arguments.split()):  # `%reset out`, for one, leaves the names alone
            names = _caller().f_globals
            for name in names.keys() & vars(builtins).keys():
                if not name.startswith("__"):
                    del names[name]

    def run(self, arguments: str) -> None:
        caller = _caller()
        module = caller.f_builtins["__import__"](BY_PATH + file_to_run(_expanded(arguments)), None, None, ["*"])
        caller.f_globals.update({name: getattr(module, name) for name in module.__all__})

    def system(self, command: str) -> None:
        """Copy, move or make a folder. No program is started, and as in a kernel, a failure does not stop the cell."""
        if not FILE_COMMAND.match(command):
            return
        with suppress(OSError, ValueError):
            program, *paths = (word for word in shlex.split(_expanded(command), True) if not word.startswith("-"))
            if program == "mkdir":
                for path in paths:
                    os.makedirs(path, exist_ok=True)
                return
            *patterns, target = paths
            for path in [path for pattern in patterns for path in glob.glob(pattern)]:
                _copy(path, target, program)

    def getoutput(self, _command: str) -> NoReturn:
        raise Refused(PROGRAMS)

    def run_line_magic(self, name: str, arguments: str = "") -> Any:
        """A notebook that was exported as a script calls its magics so."""
        return getattr(self, name)(arguments) if name in ("cd", "pwd", "env", "timeit") else None

    def run_cell_magic(self, *_: Any, **__: Any) -> None:
        """It is left out."""

    magic = run_cell_magic


def _copy(path: str, target: str, program: str) -> None:
    if os.path.isdir(target):
        target = os.path.join(target, os.path.basename(path.rstrip("/")))
    if program == "mv":
        os.rename(path, target)
    elif os.path.isdir(path):
        shutil.copytree(path, target, dirs_exist_ok=True)
    else:
        shutil.copyfile(path, target)


def _caller() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return frame


def _expanded(text: str) -> str:
    """With the values of `$name` and `{formula}`. If one has none, IPython leaves the whole text as it is."""
    caller = _caller()
    try:
        return VARIABLE.sub(lambda found: str(eval(found[1] or found[2], caller.f_globals, caller.f_locals)), text)
    except Exception:
        return text
