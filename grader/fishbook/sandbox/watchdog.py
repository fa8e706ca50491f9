"""In a child: tell the caller how long each step may take, so that it can end one that is stuck inside C."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fishbook.sandbox import serving

SLACK_SECONDS = 1  # a limit that has moved by less is no news, since the caller waits longer than that past it
IMPORT_SECONDS = 15.0  # for one module, such as the core of a big package on a cold disk


class Watchdog:
    def __init__(self) -> None:
        self._told = -math.inf  # when the step ends, for all that the caller knows

    def __call__(self, seconds: float) -> None:
        """A step starts, which may take this long. There are thousands a second, so few are passed on."""
        ends_at = time.monotonic() + seconds
        if abs(ends_at - self._told) > SLACK_SECONDS:
            self._told = ends_at
            serving.tell("step", float(seconds))

    def find_spec(self, *_: object) -> None:
        """Python calls this for each module that it has to load. That time is not the code's own."""
        self(max(IMPORT_SECONDS, self._told - time.monotonic()))


@contextmanager
def watchdog() -> Iterator[Watchdog]:
    sys.meta_path.insert(0, dog := Watchdog())
    try:
        yield dog
    finally:
        if dog in sys.meta_path:
            sys.meta_path.remove(dog)
        serving.tell("step", math.inf)
