"""Notice saves by looking at a few files many times a second. Change events would miss shared and WSL folders."""

import time
from collections.abc import Iterable

from fishbook.basics.stamps import Stamp, stamp

SETTLE_SECONDS = 0.005
# Some editors move a file away, or empty it, and only then write the new text.
GAP_SECONDS = 0.5

UNKNOWN = [-1]  # a stamp that no file has


class Saves:
    def __init__(self, paths: Iterable[str]) -> None:
        self._handled = {path: stamp(path) for path in paths}
        self._seen = dict(self._handled)
        self._ready_at: float | None = None

    def add(self, path: str, when_read: Stamp) -> None:
        """Watch a file that the worker has used."""
        if self._handled.setdefault(path, when_read) != when_read:
            self._handled[path] = UNKNOWN  # it was read in the middle of a save

    @property
    def is_settling(self) -> bool:
        return self._ready_at is not None

    def happened(self) -> bool:
        """True once for each save, when the editor has finished writing."""
        now = {path: stamp(path) for path in self._handled}
        if now == self._handled:
            self._ready_at = None
        elif now != self._seen or self._ready_at is None:
            has_gap = any(_has_text(old) and not _has_text(now[path]) for path, old in self._handled.items())
            self._ready_at = time.monotonic() + (GAP_SECONDS if has_gap else SETTLE_SECONDS)
        elif time.monotonic() >= self._ready_at:
            self._handled, self._ready_at = dict(now), None
            return True
        self._seen = now
        return False


def _has_text(stamp: Stamp) -> bool:
    return stamp is not None and stamp[0] > 0
