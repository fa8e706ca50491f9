"""Time a child from outside, so that a busy machine, a paused caller or a closed laptop costs it nothing."""

import os
import sys
import time
from typing import NamedTuple

LONGEST_STEP = 0.25  # seconds; if more has passed since the last look, the caller itself was held up


class Times(NamedTuple):
    """In seconds."""

    busy: float  # computing
    idle: float  # asleep or blocked
    waited: float  # in all, also for a busy processor or disk

    def plus(self, other: "Times") -> "Times":
        return Times(self.busy + other.busy, self.idle + other.idle, self.waited + other.waited)

    def exceed(self, limit: "Times") -> bool:
        return self.busy > limit.busy or self.idle > limit.idle or self.waited > limit.waited


class Stopwatch:
    def __init__(self, pid: int) -> None:
        self.times = Times(0, 0, 0)
        self.looked_at = time.monotonic()
        self._pid = pid
        self._cpu = 0.0

    def look(self) -> None:
        now = time.monotonic()
        step, self.looked_at = min(now - self.looked_at, LONGEST_STEP), now
        try:
            cpu, is_held_up = _from_proc(self._pid) if sys.platform == "linux" else _from_psutil(self._pid)
        except OSError:  # it has ended, which its pipe is about to show
            cpu, is_held_up = self._cpu, False
        if cpu > self._cpu or is_held_up:
            idle = 0.0
        elif is_held_up is None:
            idle = step / 2
        else:
            idle = step
        # Several threads at once count as one, as they do on the engine's own clock.
        self.times = self.times.plus(Times(min(cpu - self._cpu, step), idle, step))
        self._cpu = cpu


def _from_proc(pid: int) -> tuple[float, bool | None]:
    """Its seconds of processor time, and whether it only waits for its turn or the disk. psutil is slow to import."""
    with open(f"/proc/{pid}/stat", "rb", buffering=0) as stat:
        state, *numbers = stat.read().rpartition(b")")[2].split()  # after its name, which may hold anything
    user, system = map(int, numbers[10:12])
    return (user + system) / os.sysconf("SC_CLK_TCK"), state in (b"R", b"D")


def _from_psutil(pid: int) -> tuple[float, bool | None]:
    """Other systems do not say why a process is not running."""
    import psutil  # only now: most children have answered before the first look, and a learner waits for imports

    try:
        return sum(psutil.Process(pid).cpu_times()[:2]), None
    except psutil.Error as error:
        raise ProcessLookupError(pid) from error
