"""Stop endless loops with no signal, thread or second process: loaded code calls `tick` in every loop and function."""

import ast
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fishbook.authoring import TooManyRounds
from fishbook.basics.browser import IN_A_BROWSER
from fishbook.engine.guard.callers import TICK
from fishbook.engine.guard.skipping import Skips
from fishbook.engine.load.processor_time import SLOWNESS, processor_time
from fishbook.engine.load.stack import StackWatch
from fishbook.engine.load.trees import nodes_in

NEXT_TO_NO_TIME = 0.002  # seconds


class OutOfTime(BaseException):
    """Not an Exception, so that a learner's `except Exception:` lets it through."""


# Told how long the next call may take, which in a browser is on the wall.
# A tick cannot stop code that is stuck inside C, but a watchdog can.
Watchdog = Callable[[float], None]


def no_watchdog(_seconds: float) -> None:
    """For the user's own process, which nothing may end."""


class Clock(Skips):
    """Counts this thread's processor time, so neither a busy machine nor a pause uses any of it up."""

    def __init__(self, seconds_in_all: float = math.inf, watchdog: Watchdog = no_watchdog) -> None:
        self._all_ends_at = processor_time() + seconds_in_all
        self._watchdog: Watchdog = no_watchdog  # until the first call, which is when the code starts to run
        self.rounds_left = math.inf  # see `report_progress`
        self._stack = StackWatch() if IN_A_BROWSER else None
        self.start(math.inf)
        self._watchdog = watchdog

    def start(self, seconds: float) -> None:
        """Allow the next call this long, or as much as is left in all."""
        self.seconds = seconds
        now = processor_time()
        seconds = min(seconds, self._all_ends_at - now)
        self._watchdog(max(seconds, 0) * SLOWNESS)
        self._ends_at = now + seconds
        self._look_again_at = time.monotonic() + seconds

    def call_returned(self) -> None:
        """So it was no endless loop. Most calls take next to no time, and then the next has enough as it is."""
        if self._look_again_at - time.monotonic() < self.seconds - NEXT_TO_NO_TIME:
            self.start(self.seconds)

    def tick(self) -> bool:
        self.rounds_left -= 1
        if self.rounds_left < 0:
            raise TooManyRounds
        if self._stack:
            self._stack.tick()
        # Processor time is slow to read, and cannot run out sooner than the same time on the wall.
        if time.monotonic() >= self._look_again_at:
            left = self._ends_at - processor_time()
            if left <= 0 and not debugging():
                raise OutOfTime(self.seconds)
            self._look_again_at = time.monotonic() + (left if left > 0 else self.seconds)
        return True

    def sleep(self, seconds: float) -> None:
        """Stands in for time.sleep. Nobody has to wait, and it counts so little that a pause for effect is harmless."""
        self._ends_at -= seconds / 10
        self._look_again_at -= seconds / 10
        self.tick()

    @contextmanager
    def paused(self) -> Iterator[None]:
        started = processor_time()
        try:
            yield
        finally:
            self._ends_at += processor_time() - started


def debugging() -> bool:
    """Is pdb or an editor's debugger watching? A coverage tool traces too, but never pauses."""
    if sys.version_info >= (3, 12) and sys.monitoring.get_tool(sys.monitoring.DEBUGGER_ID):
        return True
    tracer = sys.gettrace()
    return tracer is not None and not type(getattr(tracer, "__self__", tracer)).__module__.startswith("coverage")


def skip_breakpoints() -> None:
    """For a process in which nobody is there to debug."""
    sys.breakpointhook = lambda *_, **__: None


@contextmanager
def breakpoints_skipped() -> Iterator[None]:
    hook = sys.breakpointhook
    skip_breakpoints()
    try:
        yield
    finally:
        sys.breakpointhook = hook


def add_ticks(statement: ast.stmt) -> ast.stmt:
    """It changes the statement itself, and returns it."""
    for node in nodes_in(statement):
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _tick_at(node.iter))
        elif isinstance(node, (ast.While, ast.For)):
            node.body.insert(0, _tick_line(node))  # on the line of its head, so that an endless loop is reported there
        elif isinstance(node, ast.FunctionDef):
            first = 0 if ast.get_docstring(node, clean=False) is None else 1
            node.body.insert(first, _tick_line(node.body[min(first, len(node.body) - 1)]))
    return statement


def is_tick(node: object) -> bool:
    match node:
        case ast.Call(ast.Name(name)) | ast.Expr(ast.Call(ast.Name(name))):
            return name == TICK
    return False


def _tick_line(place: ast.stmt) -> ast.stmt:
    return ast.Expr(_tick_at(place), **_start_of(place))


def _tick_at(place: ast.stmt | ast.expr) -> ast.Call:
    at = _start_of(place)
    return ast.Call(ast.Name(TICK, ast.Load(), **at), [], [], **at)


def _start_of(place: ast.stmt | ast.expr) -> dict[str, Any]:
    return {"lineno": place.lineno, "end_lineno": place.lineno, "col_offset": 0, "end_col_offset": 0}
