"""The caller's side of one child: send requests, keep the limits, and distrust the replies."""

import json
import math
import signal
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from fishbook.basics import scratch
from fishbook.basics.stuck import GRACE_SECONDS, STUCK
from fishbook.basics.words import Words, say
from fishbook.sandbox import attachments
from fishbook.sandbox.limits import MIB, Limits
from fishbook.sandbox.pipes import Pipes
from fishbook.sandbox.polled_pipes import PolledPipes
from fishbook.sandbox.stopwatch import Stopwatch, Times

TICK = 0.02  # seconds between two looks at a child that has not answered yet
SECONDS_BEFORE_A_CHORE = 0.0005
IDLE_FACTOR = 3  # a request may sleep or block for this many times its CPU allowance
WALL_FACTOR = 100  # and may wait this many times as long for a busy processor or disk
NO_LIMIT = Times(math.inf, math.inf, math.inf)


class ChildFailed(Exception):
    """The child is gone. `kind` is "time", "memory", "crash", "exit", "output", "disk" or "threads"."""

    def __init__(self, kind: str, message: Words) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return str(self.message)


class Child:
    """One running child, made by `Launcher.start`. `end` kills the process and returns its exit status.

    `ask` waits for one reply. A caller with more to do meanwhile uses `send`, `allow` and `listen` instead.
    """

    def __init__(
        self, pid: int, pipes: Pipes | PolledPipes, end: Callable[[], int], folder: Path, limits: Limits
    ) -> None:
        self.pid = pid
        self.folder = folder
        self.attached = b""  # what came with the latest reply
        self.on_progress: Callable[[float], None] = lambda share: None
        self._pipes, self._end, self._limits = pipes, end, limits
        self._stopwatch = Stopwatch(pid)
        self._request_limit = self._step_limit = NO_LIMIT
        self._given_bytes = 0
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

    def ask(
        self, request: Any, seconds: float, chores: Iterable[Callable[[], object]] = (), first_step: float = math.inf
    ) -> Any:
        """Return the child's reply, or raise ChildFailed. `seconds` is the CPU time that this request may use.

        For as long as the child is busy, this process does the `chores`. They must only save time later.
        """
        self.send(request)
        self.allow(seconds, first_step)
        for chore in chores:
            if replies := self.listen(SECONDS_BEFORE_A_CHORE):
                return replies[0]
            with suppress(Exception):
                chore()
        while not (replies := self.listen(TICK)):
            pass
        return replies[0]

    def send(self, request: Any) -> None:
        if self._failure:
            raise self._failure
        if self.closed:
            raise ValueError(say("This child is closed."))
        self._pipes.send(json.dumps(request).encode())

    def allow(self, seconds: float, first_step: float = math.inf) -> None:
        """Give the child this much CPU time from now on. Within that, it tells how long each further step may take."""
        self._stopwatch.looked_at = time.monotonic()
        self._request_limit = self._stopwatch.times.plus(Times(seconds, IDLE_FACTOR * seconds, WALL_FACTOR * seconds))
        self._allow_step(first_step)

    def listen(self, seconds: float) -> list[Any]:
        """A list of the next reply, or an empty one if none comes in this time. It may raise ChildFailed."""
        ends_at = time.monotonic() + seconds
        try:
            while (left := ends_at - time.monotonic()) > 0:
                if time.monotonic() >= self._stopwatch.looked_at + TICK:
                    self._look()
                received = self._pipes.receive(min(left, TICK))
                if received is not None and (replies := self._read(received)):
                    return replies
        except ChildFailed as failure:
            self._failure = failure
            self.close()
            raise
        return []

    def close(self) -> int:
        """End the child, remove its scratch folder and return its exit status."""
        if self._status is None:
            self._status = self._end()
            self._pipes.close()
            scratch.remove(self.folder)
        return self._status

    def _allow_step(self, seconds: float) -> None:
        seconds += GRACE_SECONDS
        self._step_limit = self._stopwatch.times.plus(Times(seconds, seconds, math.inf))

    def _look(self) -> None:
        if self._request_limit == self._step_limit == NO_LIMIT:
            return
        self._stopwatch.look()
        if self._stopwatch.times.exceed(self._request_limit) or self._stopwatch.times.exceed(self._step_limit):
            raise ChildFailed("time", STUCK)

    def _read(self, received: bytes) -> list[Any]:
        attached, line = attachments.split(received)
        if len(received) > self._limits.reply_bytes:
            most = self._limits.reply_bytes / MIB
            raise ChildFailed("output", say("Your code's result is larger than {most:g} MB.", most=most))
        if not line.endswith(b"\n"):
            raise self._cause_of_death()
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        match message:
            case ["step", float(seconds)]:
                self._allow_step(seconds)
                return []
            case ["progress", float(share)] if 0 <= share <= 1:
                self.on_progress(share)
                return []
        self._has_answered(len(received))
        match message:
            case ["reply", reply]:
                self.attached = attached
                return [reply]
            case ["memory"]:
                raise ChildFailed("memory", say("Your code ran out of memory. Is an array far larger than you meant?"))
            case ["crash", str(error)]:
                raise ChildFailed("crash", say("Your code stopped Python with an error: {error}", error=error[:300]))
        raise ChildFailed("output", say("Your code gave a result that could not be read."))

    def _has_answered(self, reply_bytes: int) -> None:
        """A confined child is paused here."""

    def _cause_of_death(self) -> ChildFailed:
        status = self.close()
        if sys.platform == "win32" and status == 3:  # how its C library ends a process on abort() or a signal
            name = "Aborted"
        elif status < 0:
            name = signal.strsignal(-status) or str(status)
        elif status < 256:
            return ChildFailed("exit", say("Your code ended Python before it gave a result. Does it call exit()?"))
        else:  # a crash on Windows
            return ChildFailed("crash", say("Python crashed while it ran your code (code {code:#x}).", code=status))
        return ChildFailed("crash", say("Python crashed while it ran your code ({signal}).", signal=name))
