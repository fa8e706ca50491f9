"""Pass on what code prints while it still runs, in batches, with no thread or timer."""

import time
from collections.abc import Callable
from typing import Any

from fishbook.authoring import say
from fishbook.basics.text import as_text
from fishbook.engine.load.clock import Clock
from fishbook.engine.run.surroundings import Console

MOST_PRINTED = 20_000  # characters
SECONDS_BETWEEN_BATCHES = 0.05
CUT_OFF = say("Only the first {count:,} characters are shown.", count=MOST_PRINTED)


class LiveConsole(Console):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show
        self._room = MOST_PRINTED
        self._send_at = 0.0
        self._cut_off = str(CUT_OFF)  # now, since reading a catalog is no job for code under the guard

    @property
    def is_full(self) -> bool:
        return self._room < 0

    def write(self, text: str) -> int:
        if not self.is_full:
            shown = as_text(text[: self._room + 1])
            self.text += shown if len(shown) <= self._room else f"{shown[: self._room]}\n{self._cut_off}\n"
            self._room -= len(shown)
            if "\n" in shown:
                self.send_if_due()
        return len(text)

    def warn(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        """Stands in for `warnings.showwarning`, which would name a file that the learner has never seen."""
        self.write(f"{category.__name__}: {message}\n")

    def send_if_due(self) -> None:
        if self.text and time.monotonic() >= self._send_at:
            self.send()

    def send(self) -> None:
        if self.text:
            batch, self.text = self.text, ""
            self._send_at = time.monotonic() + SECONDS_BETWEEN_BATCHES
            self._show(batch)


class SendingClock(Clock):
    """Or the last lines before an endless loop would never be seen."""

    def __init__(self, console: LiveConsole) -> None:
        super().__init__()
        self._console = console

    def tick(self) -> bool:
        self._console.send_if_due()
        return super().tick()
