"""The caller's side of one child: send a request, watch the limits, and distrust the reply."""

import json
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

from fishbook.confinement import scratch
from fishbook.confinement.limits import MIB, Limits

TICK = 0.02  # seconds between two looks at a child that has not answered yet
IDLE_FACTOR = 3  # a child may sleep or block for this many times its CPU allowance
WALL_FACTOR = 100  # and may wait this many times as long for a busy processor or disk


class ChildFailed(Exception):
    """The child is gone. `kind` is "time", "memory", "crash", "exit", "output", "disk" or "threads"."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


class Child:
    """One running child, made by `Launcher.start`. `end` kills the process and returns its exit status."""

    def __init__(
        self,
        pid: int,
        requests: IO[bytes],
        replies: IO[bytes],
        end: Callable[[], int],
        folder: Path,
        limits: Limits,
        confined: bool,
    ) -> None:
        self.pid = pid
        self.folder = folder
        self._process = psutil.Process(pid)
        self._requests, self._replies, self._end = requests, replies, end
        self._limits, self._confined = limits, confined
        self._exchange: threading.Thread | None = None
        self._line = b""
        self._replied_bytes = self._given_bytes = 0
        self._status: int | None = None
        self._failure: ChildFailed | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        return self._status is not None

    def give(self, files: Mapping[str, bytes]) -> None:
        """Put files in the child's folder, by relative path, before its first request. They use none of its limit."""
        self._given_bytes += scratch.fill(self.folder, files)

    def ask(self, request: Any, seconds: float) -> Any:
        """Return the child's reply, or raise ChildFailed. `seconds` is the CPU time that this request may use."""
        if self._failure:
            raise self._failure
        if self.closed:
            raise ValueError("This child is closed.")
        line = json.dumps(request).encode() + b"\n"
        try:
            self._wait_for_reply(line, seconds)
            return self._parse_reply()
        except psutil.Error:  # there is no process left to look at
            self._failure = self._cause_of_death()
        except ChildFailed as failure:
            self._failure = failure
        self.close()
        raise self._failure

    def close(self) -> int:
        """End the child, remove its scratch folder and return its exit status."""
        if self._status is None:
            self._status = self._end()
            if self._exchange:
                self._exchange.join(1)
            # A process started by an unconfined child can hold a pipe open, and closing it would then block.
            if not (self._exchange and self._exchange.is_alive()):
                self._replies.close()
                with suppress(OSError):
                    self._requests.close()
            scratch.remove(self.folder)
        return self._status

    def _send_and_receive(self, line: bytes) -> None:
        with suppress(OSError):
            self._requests.write(line)
            self._requests.flush()
            self._line = self._replies.readline(self._limits.reply_bytes + 1)

    def _wait_for_reply(self, line: bytes, seconds: float) -> None:
        start = cpu = self._cpu_seconds()
        if self._confined:
            self._process.resume()
        self._line = b""
        # A thread, because Windows cannot wait on a pipe with a timeout.
        self._exchange = threading.Thread(target=self._send_and_receive, args=(line,), daemon=True)
        self._exchange.start()
        idle = waited = 0.0  # counted in ticks, so that a paused grader or a closed laptop costs the child nothing
        while True:
            self._exchange.join(TICK)
            answered = not self._exchange.is_alive()
            if answered and self._confined:
                self._process.suspend()  # nobody watches it between requests, so it must not run
            previous, cpu = cpu, self._cpu_seconds()
            if cpu - start > seconds or waited > WALL_FACTOR * seconds:
                raise ChildFailed(
                    "time", f"Your code ran for more than {seconds:g} s and was stopped. Does a loop never end?"
                )
            if self._confined:
                self._check_use()
            if answered:
                return
            waited += TICK
            if cpu == previous and not self._is_held_up():
                idle += TICK
            if idle > IDLE_FACTOR * seconds:
                raise ChildFailed("time", "Your code was stopped because it kept waiting. Does it sleep or block?")

    def _cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    def _is_held_up(self) -> bool:
        """Is the child only waiting for its turn on a loaded machine? Other systems call every process running."""
        return sys.platform == "linux" and self._process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)

    def _check_use(self) -> None:
        """Check the limits that the kernel cannot keep for one unprivileged process."""
        limits = self._limits
        if self._process.num_threads() > limits.threads:
            raise ChildFailed("threads", f"Your code started more than {limits.threads} threads and was stopped.")
        # Counting writes catches deleted files that are still open. The reply on its way is not held against it.
        written = self._process.io_counters().write_chars - self._replied_bytes - limits.reply_bytes
        room = limits.scratch_bytes + self._given_bytes
        if written > limits.scratch_bytes or scratch.is_larger_than(self.folder, room):
            raise ChildFailed(
                "disk", f"Your code wrote too many files, or wrote or printed over {limits.scratch_bytes / MIB:g} MB."
            )

    def _parse_reply(self) -> Any:
        line, self._line = self._line, b""
        self._replied_bytes += len(line)
        if len(line) > self._limits.reply_bytes:
            raise ChildFailed("output", f"Your code's result is larger than {self._limits.reply_bytes / MIB:g} MB.")
        if not line.endswith(b"\n"):
            raise self._cause_of_death()
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case ["reply", reply]:
                    return reply
                case ["memory"]:
                    raise ChildFailed("memory", "Your code ran out of memory. Is an array far larger than you meant?")
                case ["crash", str(error)]:
                    raise ChildFailed("crash", f"Your code stopped Python with an error: {error[:300]}")
        raise ChildFailed("output", "Your code gave a result that could not be read.")

    def _cause_of_death(self) -> ChildFailed:
        status = self.close()
        if 0 <= status < 256:  # a crash is a negative signal number, or a large code on Windows
            return ChildFailed("exit", "Your code ended Python before it gave a result. Does it call exit()?")
        cause = signal.strsignal(-status) if status < 0 else f"code {status:#x}"
        return ChildFailed("crash", f"Python crashed while it ran your code ({cause}).")
