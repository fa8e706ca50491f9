"""The environment variables of the template and of its children."""

import os
import sys
import tempfile
from pathlib import Path

from fishbook.sandbox.limits import MIB

# Only places: where Python, its packages and the user's caches are.
KEPT = (
    *("PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "PYTHONNOUSERSITE"),
    *("HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
)
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
FIXED = {
    **ONE_THREAD,
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    # The memory of one batch is kept for the next. Otherwise the kernel would take it back, and clear it anew.
    "MALLOC_MMAP_THRESHOLD_": str(32 * MIB),
    "MALLOC_TRIM_THRESHOLD_": str(64 * MIB),
    # New memory comes in pages of 2 MB, and not with a fault for each 4 kB. That takes a heap that grows in long steps.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MALLOC_TOP_PAD_": str(16 * MIB),
    "MATPLOTLIBRC": os.devnull,
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


def use_one_thread() -> None:
    """Call this before NumPy is imported. Its other threads would only spin, and take a core from the children."""
    os.environ.update(ONE_THREAD)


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
