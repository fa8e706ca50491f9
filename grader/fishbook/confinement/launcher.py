"""Start children: confined ones as forks of a clean template process, unconfined ones as ordinary subprocesses."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any, Self

import psutil

from fishbook.confinement import scratch
from fishbook.confinement.availability import require_confinement
from fishbook.confinement.child import Child
from fishbook.confinement.environment import template_environment
from fishbook.confinement.limits import Limits
from fishbook.errors import FishbookError

Started = tuple[IO[bytes], IO[bytes], Callable[[], int]]  # the pipe to a child, the pipe from it, and how to end it


class Launcher:
    """A source of children. `entry` is "module:function"; `function(setup)` returns what answers each request.

    The home, current and temporary folders and the paths in `private` stay closed even if they lie inside one of
    Python's own folders. Children can see `setup`, so it must hold no secret.
    """

    def __init__(
        self,
        entry: str,
        setup: Any,
        *,
        confined: bool = True,
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
        private: Iterable[str | Path] = (),
    ) -> None:
        if confined:
            require_confinement("pass confined=False")
        always = (os.path.expanduser("~"), os.curdir, tempfile.gettempdir())
        closed = [os.path.realpath(path) for path in (*always, *private)]
        plan = json.dumps(
            {"entry": entry, "setup": setup, "limits": asdict(limits), "private": closed, "caller": os.getpid()}
        )
        self._confined, self._limits = confined, limits
        self._environment = template_environment()
        self._children: list[Child] = []
        self._folder = Path(tempfile.mkdtemp(prefix="fishbook-"))
        (self._folder / "plan.json").write_text(plan, encoding="utf-8")
        if confined:
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._process = self._run_python("template", stdin=theirs.fileno(), stdout=subprocess.DEVNULL)
        else:
            self._process = self._run_python("unconfined")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> Child:
        """Return a new child that is ready for its first request."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        requests, replies, end = self._fork(folder) if self._confined else self._take_spare(folder)
        # The child says who it is, since on Windows a virtual environment's python.exe is only a go-between.
        if pid := replies.readline():
            child = Child(int(pid), requests, replies, end, folder, self._limits, self._confined)
            self._children = [other for other in self._children if not other.closed] + [child]
            return child
        end()
        replies.close()
        with suppress(OSError):
            requests.close()
        log = (self._folder / "log").read_text(encoding="utf-8", errors="replace")
        raise FishbookError(f"The process that runs students' code could not start.\n{log[-2000:]}".strip())

    def close(self) -> None:
        """End every process of this launcher and remove its folder."""
        for child in self._children:
            child.close()
        if self._confined:
            self._control.close()
        self._process.terminate()
        self._process.communicate()
        scratch.remove(self._folder)

    def _run_python(
        self, module: str, stdin: int = subprocess.PIPE, stdout: int = subprocess.PIPE
    ) -> subprocess.Popen[bytes]:
        with (self._folder / "log").open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", f"fishbook.confinement.{module}"],
                stdin=stdin,
                stdout=stdout,
                stderr=log,
                cwd=self._folder,
                env=self._environment,
                start_new_session=True,  # away from the terminal and its Ctrl+C
            )

    def _fork(self, folder: Path) -> Started:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        with suppress(OSError):  # a dead template shows as a child that never greets us
            socket.send_fds(self._control, [b"start " + folder.name.encode()], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)

        def end() -> int:
            with suppress(OSError, ValueError):
                self._control.send(b"end " + folder.name.encode())
                return int(self._control.recv(64))
            return -signal.SIGKILL  # the template is dead, and the kernel has killed its children

        return open(requests, "wb"), open(replies, "rb"), end

    def _take_spare(self, folder: Path) -> Started:
        """Use the process that is already loading, and let the next one load meanwhile."""
        process, self._process = self._process, self._run_python("unconfined")
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.write(folder.name.encode() + b"\n")
            process.stdin.flush()

        def end() -> int:
            with suppress(psutil.Error):
                for descendant in psutil.Process(process.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        descendant.kill()
            process.kill()
            return process.wait()

        return process.stdin, process.stdout, end
