"""A child that is a fork, of its caller or of the template (Linux only)."""

import os
import signal
import traceback
from collections.abc import Callable

from fishbook.sandbox.serving import Handler, serve, silence


def fork(prepare: Callable[[], Handler], requests: int, replies: int) -> int:
    """Return the id of a child that calls `prepare`, and then serves on the two pipes. They are its alone."""
    if pid := os.fork():
        os.close(requests)
        os.close(replies)
        return pid
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        silence(*{int(name) for name in os.listdir("/proc/self/fd")} - {2, requests, replies})  # its parent's files
        serve(prepare(), open(requests, "rb", closefd=False), open(replies, "wb", closefd=False))  # noqa: SIM115
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
