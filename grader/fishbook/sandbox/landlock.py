"""Landlock's three system calls, with which a process gives up its own access to files (Linux only).

The numbers are those of the kernel's linux/landlock.h.
"""

import ctypes
import os
import struct
from collections.abc import Mapping
from enum import IntFlag
from pathlib import Path

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = 1
PATH_BENEATH = 1
PR_SET_NO_NEW_PRIVS = 38

libc = ctypes.CDLL(None, use_errno=True)


class Access(IntFlag):
    EXECUTE = 1 << 0
    WRITE_FILE = 1 << 1
    READ_FILE = 1 << 2
    READ_DIR = 1 << 3
    REMOVE_DIR = 1 << 4
    REMOVE_FILE = 1 << 5
    MAKE_CHAR = 1 << 6
    MAKE_DIR = 1 << 7
    MAKE_REG = 1 << 8
    MAKE_SOCK = 1 << 9
    MAKE_FIFO = 1 << 10
    MAKE_BLOCK = 1 << 11
    MAKE_SYM = 1 << 12
    REFER = 1 << 13
    TRUNCATE = 1 << 14
    IOCTL_DEV = 1 << 15


EVERYTHING = ~Access(0)
FIRST_VERSION = {Access.REFER: 2, Access.TRUNCATE: 3, Access.IOCTL_DEV: 5}  # the others are in every version


def version() -> int:
    """Raises OSError where Landlock is missing, turned off or blocked."""
    return _call(CREATE_RULESET, None, 0, ASK_VERSION)


def restrict(closed: Access, allowed: Mapping[Path, Access]) -> None:
    """Give up the `closed` kinds of access, except as `allowed` in each file or folder.

    This holds for good, for the calling thread and all that it starts.
    """
    known = version()
    for access, first in FIRST_VERSION.items():
        if known < first:
            closed &= ~access
    ruleset = _call(CREATE_RULESET, struct.pack("=Q", closed), 8, 0)
    try:
        for path, access in allowed.items():
            handle = os.open(path, os.O_PATH)
            try:
                _call(ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", access.value & closed.value, handle), 0)
            finally:
                os.close(handle)
        checked(libc.prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))  # seccomp needs this too
        _call(RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _call(*arguments: int | bytes | None) -> int:
    return checked(libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)))
