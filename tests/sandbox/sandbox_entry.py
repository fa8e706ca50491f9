"""What the confinement tests run in a child: each request is Python source, and the reply is its `result`."""

import ctypes
import os
import stat
from pathlib import Path


def prepare(setup):
    names = {"libc": libc, "pipes": pipes}
    exec("import os, signal, socket, sys, threading, time\n" + setup, names)

    def answer(source):
        names["result"] = None
        try:
            exec(source, names)
        except OSError as error:
            return {"refused": error.errno}
        return names["result"]

    return answer


def libc(name, *arguments):
    result = getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments)
    if result == -1:
        raise OSError(ctypes.get_errno(), name)
    return result


def pipes():
    """This process's open pipes: the one for requests, then the one for replies."""
    found = []
    for descriptor in range(256):
        try:
            if stat.S_ISFIFO(os.fstat(descriptor).st_mode):
                found.append(descriptor)
        except OSError:
            continue
    return found


def launch(setup="", python_path=(), environment=(), **options):
    """Make a launcher whose children run `prepare`, above."""
    from unittest.mock import patch

    from fishbook.sandbox import Launcher

    folders = [Path(__file__).parent, *python_path, os.environ.get("PYTHONPATH", "")]
    with patch.dict(os.environ, environment, PYTHONPATH=os.pathsep.join(filter(None, map(str, folders)))):
        return Launcher("sandbox_entry:prepare", setup, **options)
