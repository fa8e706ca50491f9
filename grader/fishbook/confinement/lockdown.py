"""Take a forked child's rights away, for good (Linux only)."""

import ctypes
import os
import resource
import signal
import sys
from importlib.machinery import PathFinder
from pathlib import Path

import psutil
from landlockpy import AccessFS, Ruleset

from fishbook.confinement import readable, syscalls
from fishbook.confinement.limits import Limits

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
ARRANGE = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER
PR_SET_PDEATHSIG = 1
CAPABILITY_VERSION_3 = 0x20080522


class Lockdown:
    """Prepared once in the template, and applied in each child while it still has a single thread."""

    def __init__(self, limits: Limits, private: list[Path]) -> None:
        self._template = os.getpid()
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._allowed_calls = syscalls.allowed_calls()
        sys.path[:] = readable.import_folders()
        # Have Python list its import folders now: a child cannot list one that holds a private folder.
        PathFinder.find_spec("no such module")
        self._rules = {path: READ if path.is_dir() else AccessFS.READ_FILE for path in readable.paths(private)}
        self._rules[Path(os.devnull)] = AccessFS.READ_FILE | WRITE
        self._needed = [path for path in (*map(Path, sys.path), *readable.KIT) if os.access(path, os.R_OK)]
        self._resources = {
            resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_bytes,
            resource.RLIMIT_FSIZE: limits.file_bytes,
            resource.RLIMIT_NOFILE: limits.open_files,
            resource.RLIMIT_CORE: 1,  # unlike 0, this also stops dumps that are piped to a crash reporter
        }

    def apply(self, scratch: Path) -> None:
        with Ruleset() as ruleset:
            for path, access in self._rules.items():
                ruleset.allow_path(path, access)
            ruleset.allow_path(scratch, READ | WRITE | ARRANGE)
            ruleset.restrict()
        self._drop_capabilities()
        self._die_with_template()
        for kind, limit in self._resources.items():
            ceiling = resource.getrlimit(kind)[1]
            allowed = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
            resource.setrlimit(kind, (allowed, allowed))
        syscalls.signals_only_to(os.getpid()).load()
        self._allowed_calls.load()

    def _drop_capabilities(self) -> None:
        header, nothing = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
        _check(self._libc.capset(header, nothing))
        for path in self._needed:  # or imports would fail later, and cost students their points
            if not os.access(path, os.R_OK):
                raise PermissionError(f"Only root's privileges can read {path}. Grade as the user who owns it.")

    def _die_with_template(self) -> None:
        _check(self._libc.prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)))
        if os.getppid() != self._template:
            raise ProcessLookupError("The template has already ended.")


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
