"""The start of an unconfined child: as a program of its own on any system, or as a fork of its caller on Linux."""

import faulthandler
import gc
import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any, NoReturn

from fishbook.sandbox.environment import move_into
from fishbook.sandbox.serving import load_handler, read_plan, serve, silence, silence_all_but


def carry_on_as_child(plan: Any, folder: Path, requests: int, replies: int, log: int) -> NoReturn:
    try:
        os.setsid()  # away from the terminal and its Ctrl+C
        gc.freeze()  # the caller's garbage is not ours to finalize, and a collection would copy its pages
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(log, 2)
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        silence_all_but(2, requests, replies)
        _crash_quietly()
        handler = load_handler(plan)
        stay_in(plan["stay_in"], folder)
        serve(handler, os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def stay_in(folder: str, scratch: Path) -> None:
    """Work in the user's own folder. On Linux, the kernel then refuses any write but those to `scratch` and caches."""
    os.chdir(folder)
    os.environ.update(TMPDIR=str(scratch), MPLBACKEND="Agg")
    tempfile.tempdir = str(scratch)
    if sys.platform == "linux":
        from fishbook.sandbox.lockdown import protect_files

        protect_files(scratch)


def _crash_quietly() -> None:
    """With no core file, and no dialog that waits for a click."""
    faulthandler.disable()
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    # The caller reads the log once the replies end, so they stay open until any traceback has been written.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", closefd=False) as replies:
        silence(0, 1)
        _crash_quietly()
        plan = read_plan()
        handler = load_handler(plan)
        if not (name := requests.readline().decode().strip()):
            return  # the caller is gone
        if "stay_in" in plan:
            stay_in(plan["stay_in"], Path(name).absolute())
        else:
            move_into(Path(name).absolute())
        serve(handler, requests, replies)


if __name__ == "__main__":
    main()
