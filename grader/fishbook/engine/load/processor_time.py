"""The time that limits are measured in. A browser has only the time on the wall, and makes do with that."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from fishbook.basics.browser import IN_A_BROWSER

# So many seconds on the wall count as one, since the same code takes longer in a browser.
# With 3, the slowest right answers use about a tenth of their limits, which leaves room for a slow computer.
SLOWNESS = 3 if IN_A_BROWSER else 1

_seconds_off = 0.0


def processor_time() -> float:
    """Of this thread, in seconds."""
    if IN_A_BROWSER:
        return (time.monotonic() - _seconds_off) / SLOWNESS
    return time.thread_time()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Around a wait, such as for a download, which a browser would count as work."""
    global _seconds_off
    before, started = _seconds_off, time.monotonic()
    try:
        yield
    finally:
        _seconds_off = before + time.monotonic() - started
