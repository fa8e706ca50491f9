"""Tell whoever can end this process how long each step may take. No tick stops code that is stuck inside C."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fishbook.engine.load.clock import Watchdog
from fishbook.engine.run.progress import showing_progress

SLACK_SECONDS = 1  # a limit that has moved by less is no news, since the other side waits longer than that past it
IMPORT_SECONDS = 15.0  # for one module, such as the core of a big package on a cold disk

# Takes "step" and the seconds that the next may last, or "progress" and the share that is done.
Tell = Callable[[str, float], None]


@contextmanager
def watched(tell: Tell, first_step: float = math.inf) -> Iterator[Watchdog]:
    """`first_step` is what the other side allows already."""
    sys.meta_path.insert(0, steps := _Steps(tell, first_step))
    try:
        with showing_progress(lambda share: tell("progress", share)):
            yield steps
    finally:
        if steps in sys.meta_path:
            sys.meta_path.remove(steps)


class _Steps:
    def __init__(self, tell: Tell, first_step: float) -> None:
        self._tell = tell
        self._told = time.monotonic() + first_step  # when the step ends, for all that the other side knows

    def __call__(self, seconds: float) -> None:
        """A step starts, which may take this long. There are thousands a second, so few are passed on."""
        ends_at = time.monotonic() + seconds
        if abs(ends_at - self._told) > SLACK_SECONDS:
            self._told = ends_at
            self._tell("step", float(seconds))

    def find_spec(self, *_: object) -> None:
        """Python calls this for each module that it has to load. That time is not the code's own."""
        if self._told - time.monotonic() < IMPORT_SECONDS:
            self(IMPORT_SECONDS)
