"""What to type to run the kit. Not everyone has `fishbook` on the PATH, and Python goes by many names."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

# start.py and tox run the kit in an environment that the user's shell knows nothing of. They set these to say so.
PYTHON = "FISHBOOK_PYTHON"  # the Python that the user has
START = "FISHBOOK_START"  # the start.py that the user runs, if any


def start_script() -> Path | None:
    return Path(os.environ[START]) if START in os.environ else None


def program(folder: Path | None = None) -> str:
    """What stands for `fishbook` in a command that is typed in `folder`, by default the current one."""
    if PYTHON not in os.environ and shutil.which("fishbook"):
        return "fishbook"
    folder = folder or Path.cwd()
    python = Path(os.environ.get(PYTHON, sys.executable))
    name = _name_on_path(python) or _typed(python, folder)
    script = start_script()
    return f"{name} {_typed(script, folder)}" if script else f"{name} -m fishbook"


def quoted(word: str) -> str:
    """As one word for the user's shell."""
    if re.fullmatch(r"[\w./:\\-]+" if os.name == "nt" else r"[\w./-]+", word):
        return word
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


def _typed(path: Path, folder: Path) -> str:
    """The shorter of the two ways to name a file."""
    names = [str(path)]
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        names.append(os.path.relpath(path, folder))
    if path.suffix != ".py":  # a shell looks for a program's bare name on the PATH only
        names = [name if os.sep in name else os.path.join(os.curdir, name) for name in names]
    return min(map(quoted, names), key=len)


@cache
def _name_on_path(python: Path) -> str | None:
    names = ["python", "python3", "py"] if os.name == "nt" else [python.name, "python3", "python"]
    found = {name: Path(where) for name in names if (where := shutil.which(name))}
    for name, path in found.items():
        if _is_same(path, python):
            return name
    if os.name == "nt":
        # `py` and the Microsoft Store's `python` only pass a command on, perhaps to no Python at all. So ask them.
        for name, path in reversed(found.items()):
            if _leads_to(path, python):
                return name
    return None


def _is_same(one: Path, other: Path) -> bool:
    """The Python of a virtual environment is a link to another, but has its own packages."""
    if any((path.parent.parent / "pyvenv.cfg").exists() for path in (one, other)) and one.parent != other.parent:
        return False
    return os.path.realpath(one) == os.path.realpath(other)


def _leads_to(launcher: Path, python: Path) -> bool:
    question = "import os, sys; sys.stdout.buffer.write(os.fsencode(sys.executable))"
    try:
        answer = subprocess.run([launcher, "-I", "-c", question], input=b"", capture_output=True, timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    return _is_same(Path(answer.decode(errors="replace")), python)
