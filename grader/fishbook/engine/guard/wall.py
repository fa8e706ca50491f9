"""Refuse whatever checked code does that would reach outside its scratch folder.

Python announces such actions to audit hooks before it takes them, by whatever name or library they were reached.
"""

import errno
import os
import shutil
import sys
from functools import cache
from typing import Any

from fishbook.engine.guard import callers
from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.guard.refusal import FILES, NETWORK, PROGRAMS, SYSTEM, WINDOWS
from fishbook.engine.guard.scratch import LIMIT

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND | getattr(os, "O_TEMPORARY", 0)

# How many of each event's first arguments are paths that it changes.
CHANGES = {"open": 1, "os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2, "os.truncate": 1}
CHANGES |= {"sqlite3.connect": 1}
NEVER = {
    PROGRAMS: """
        os.system os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.kill os.killpg subprocess.Popen
        pty.spawn signal.pthread_kill _winapi.CreateProcess _winapi.OpenProcess _winapi.TerminateProcess
        _posixsubprocess.fork_exec""",
    NETWORK: """
        socket.__new__ socket.bind socket.connect socket.sendmsg socket.sendto socket.getaddrinfo socket.getnameinfo
        socket.gethostbyaddr socket.gethostbyname socket.sethostname""",
    FILES: """
        os.chdir os.chflags os.chmod os.chown os.link os.symlink os.utime os.setxattr os.removexattr
        _winapi.CopyFile2 _winapi.CreateFile _winapi.CreateJunction _winapi.CreateNamedPipe""",
    WINDOWS: "webbrowser.open",
    SYSTEM: """
        winreg.ConnectRegistry winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.LoadKey winreg.SaveKey
        winreg.SetValue resource.setrlimit resource.prlimit syslog.syslog fcntl.ioctl sqlite3.load_extension""",
}
ACTIONS = {event: action for action, events in NEVER.items() for event in events.split()}
CTYPES = ("ctypes.dlopen", "ctypes.dlsym", "ctypes.dlsym/handle", "ctypes.call_function")
VARIABLES = ("os.putenv", "os.unsetenv")
WATCHED = frozenset([*CHANGES, *ACTIONS, *CTYPES, *VARIABLES])


@cache
def build() -> None:
    """Once for the process: a hook cannot be taken away."""
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in WATCHED or (event == "open" and not arguments[2] & WRITING):
        return
    if (overlay := callers.overlay_of_caller()) is None:
        return
    if event == "subprocess.Popen" and arguments[0] and not shutil.which(arguments[0]):
        # Code that asks whether a program is installed gets Python's answer.
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), arguments[0]) from overlay.refuse(PROGRAMS)
    if event in ACTIONS:
        raise overlay.refuse(ACTIONS[event])
    if event in CHANGES and not _stays_inside(overlay, event, arguments):
        raise overlay.refuse(FILES)
    if event in CTYPES and not callers.is_called_by_package():
        raise overlay.refuse(SYSTEM)
    if event in VARIABLES:
        overlay.remember_variable(os.fsdecode(arguments[0]))


def _stays_inside(overlay: Overlay, event: str, arguments: tuple[Any, ...]) -> bool:
    if event == "os.truncate" and arguments[1] > LIMIT:
        return False
    if event == "sqlite3.connect" and arguments[0] in (":memory:", ""):
        return True
    # A number stands for a file that is open already, and so has been let through.
    paths = [os.fsdecode(path) for path in arguments[: CHANGES[event]] if not isinstance(path, int)]
    return all(path == os.devnull or overlay.scratch.holds(path) for path in paths)
