"""A training run in a terminal: a row for each measurement, and a line that counts the steps."""

import sys
import time

from fishbook.authoring import Words, say
from fishbook.basics.cells import columns_of
from fishbook.demos.progress import LOSS, STEP, TEST_ACCURACY, Progress
from fishbook.report import StatusLine

# Each column's heading, and its least width.
# Translators: these head the columns of a table, so keep them short.
COLUMNS = [(say("epoch"), 5), (STEP, 9), (LOSS, 8), (say("train accuracy"), 16), (TEST_ACCURACY, 15)]


def _row(*texts: str) -> str:
    """Each text stands at the right of its column."""
    widths = [max(least, columns_of(str(heading))) for heading, least in COLUMNS]
    return " ".join(" " * (width - columns_of(text)) + text for text, width in zip(texts, widths, strict=True))


class ProgressTable(Progress):
    def __init__(self, steps: int) -> None:
        super().__init__(steps)
        self._screen = sys.stdout  # while the learner's code runs, sys.stdout leads elsewhere
        self._in_place = self._screen.isatty()
        self._status = StatusLine(self._screen)
        self._shown_at = self.started

    def add_loss(self, loss: float) -> None:
        super().add_loss(loss)
        if (now := time.monotonic()) - self._shown_at >= (0.1 if self._in_place else 10):
            self._shown_at = now
            if self._in_place:
                self._status.replace(self.status())
            else:
                self.print(f"  ({self.status()})")

    def add_accuracies(self, step: int, train: float, test: float) -> None:
        if not self.accuracies:
            self.print(_row(*(str(heading) for heading, _ in COLUMNS)))
        super().add_accuracies(step, train, test)
        epoch = step / self.epoch_length
        self.print(_row(f"{epoch:.1f}", f"{step:,}", f"{self.recent_loss():.3f}", f"{train:.2%}", f"{test:.2%}"))

    def print(self, *lines: Words) -> None:
        self._status.replace("")
        print(*lines, sep="\n", file=self._screen, flush=True)
