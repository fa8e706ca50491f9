"""Tie an unconfined child to this process, so that it ends with it, even after `kill -9`.

The child cannot see to that itself: while it is stuck inside C, none of its threads or signal handlers runs.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    EXTENDED_LIMITS, KILL_ON_JOB_CLOSE = 9, 0x2000
    SET_QUOTA_TERMINATE_AND_WAIT = 0x100101

    class JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

        _fields_ = [
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        ]

    def tether(pid: int, folder: Path) -> Callable[[], None]:
        """Return what ends the child and all that it has started. Windows ends a job when its last handle closes."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = JobLimits(flags=KILL_ON_JOB_CLOSE)
        kernel.SetInformationJobObject(job, EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
        process = wintypes.HANDLE(kernel.OpenProcess(SET_QUOTA_TERMINATE_AND_WAIT, False, pid))
        kernel.AssignProcessToJobObject(job, process)

        def end() -> None:
            kernel.TerminateProcess(process, 1)
            kernel.CloseHandle(job)
            kernel.WaitForSingleObject(process, 5000)  # until then, its folder cannot be removed
            kernel.CloseHandle(process)

        return end

else:

    def tether(pid: int, folder: Path) -> Callable[[], None]:
        """Return what ends the child and all that it has started. It must lead a process group of its own."""
        # Nothing is ever written to the shell, so its `read` returns only when this process is gone.
        script = 'read line; kill -s KILL -- "-$1"; rm -rf -- "$2"'
        shell = subprocess.Popen(
            ["/bin/sh", "-c", script, "fishbook-tether", str(pid), folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

        def end() -> None:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
            with shell:
                shell.kill()

        return end
