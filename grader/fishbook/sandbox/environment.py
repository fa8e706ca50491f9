"""The environment variables of the template and of its children."""

import os
import sys
import tempfile
from pathlib import Path

# Only places: where Python, its packages and the user's caches are.
KEPT = (
    *("PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "PYTHONNOUSERSITE"),
    *("HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
)
FIXED = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    "MATPLOTLIBRC": os.devnull,
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


def template_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in KEPT if name in os.environ} | FIXED


def local_environment() -> dict[str, str]:
    """With which a new process finds the same packages as this one."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


def worker_environment() -> dict[str, str]:
    """The judge computes as the children do, on one BLAS thread, but it reads file names as its caller does."""
    return os.environ | {name: value for name, value in FIXED.items() if name != "PYTHONUTF8"}


def move_into(folder: Path) -> None:
    """Make `folder` this process's working, home and temporary folder."""
    os.chdir(folder)
    for name in ("PYTHONPATH", "PYTHONUSERBASE", "XDG_CACHE_HOME"):
        os.environ.pop(name, None)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"), str(folder)))
    tempfile.tempdir = str(folder)
    sys.dont_write_bytecode = True
