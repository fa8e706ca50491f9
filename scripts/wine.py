"""A Windows Python on a Linux machine: conda-forge's build, under Wine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fishbook-windows"
PYTHON = CACHE / "python-3.11" / "python.exe"  # 3.12 crashes Wine 8
PATIENCE = 3600  # seconds, for the longest step: all the tests on a busy machine

NEEDED = {
    "wine": "Install it, on Debian with: apt-get install wine wine64",
    "micromamba": "It fetches Python for Windows. Install it as the mamba project's manual says.",
}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def fetch_python() -> None:
    draft = CACHE / "unfinished"
    shutil.rmtree(draft, ignore_errors=True)
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", draft, *source, "python=3.11"], check=True)
    shutil.rmtree(draft / "lib", ignore_errors=True)  # laid out for Linux; to Windows, it is a second `Lib`
    draft.rename(PYTHON.parent)


class Windows:
    """As under Anaconda, `python` is on the PATH and `py` is not."""

    def __init__(self, prefix: Path) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "FISHBOOK_"))}
        self.environment = inherited | {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # No download of Mono or Gecko, and no entries in the desktop's menus. NumPy 2 needs Microsoft's C library.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
            "WINEPATH": windows_path(PYTHON.parent),
            "LC_ALL": "C.UTF-8",
            "DISPLAY": "",
            "MPLBACKEND": "agg",
            "PIP_CACHE_DIR": windows_path(CACHE / "pip"),
        }

    def start(self, *command: str | Path, cwd: Path, **variables: str) -> "subprocess.Popen[str]":
        """All three streams are pipes, since Python under Wine cannot use a file as one."""
        return subprocess.Popen(
            ["wine", *command],
            cwd=cwd,
            env=self.environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp1252",
            errors="replace",
        )

    def run(self, *command: str | Path, cwd: Path, **variables: str) -> tuple[int, str]:
        process = self.start(*command, cwd=cwd, **variables)
        output, _ = process.communicate(timeout=PATIENCE)
        return process.returncode, output

    def end_all(self) -> None:
        """Only the programs of this prefix."""
        subprocess.run(["wineserver", "--kill"], env=self.environment, check=False)
        subprocess.run(["wineserver", "--wait"], env=self.environment, check=False)


@contextmanager
def new_windows(prefix: Path) -> Iterator[Windows]:
    for program, advice in NEEDED.items():
        if not shutil.which(program):
            sys.exit(f"There is no {program} on the PATH. {advice}")
    if not PYTHON.exists():
        fetch_python()
    windows = Windows(prefix)
    try:
        # One server for the whole run. A server that a command started would keep that command's output open.
        prefix.mkdir()
        quietly = {"env": windows.environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wineserver", "--persistent"], check=True, **quietly)
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quietly)
        yield windows
    finally:
        windows.end_all()
