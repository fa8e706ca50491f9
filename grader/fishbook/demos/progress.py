"""A training run as it goes: what was measured, and the lines that show it."""

import statistics
import sys
import time

EPOCH_HEADING = "epoch      step     loss   train accuracy   test accuracy"
RECENT = 100  # one batch's loss is noisy, so what is shown is the mean of the last so many


class Progress:
    def __init__(self, steps: int, epoch_length: int) -> None:
        self.steps = steps
        self.epoch_length = epoch_length
        self.losses: list[float] = []  # one for each finished step
        self.accuracies: dict[int, tuple[float, float]] = {}  # step -> on the training set, on the test set
        self._screen = sys.stdout  # while the learner's code runs, sys.stdout leads elsewhere
        self._in_place = self._screen.isatty()
        self._status = ""
        self.started = self._shown_at = time.monotonic()

    def add_loss(self, loss: float) -> None:
        self.losses.append(loss)
        now, done = time.monotonic(), len(self.losses)
        if now - self._shown_at >= (0.1 if self._in_place else 10):
            self._shown_at = now
            left = duration((now - self.started) / done * max(self.steps - done, 0))
            status = f"step {done:,} of {self.steps:,}, loss {self._recent_loss():.3f}, {left} left"
            if self._in_place:
                self._replace_status(status)
            else:
                self.say(f"  ({status})")

    def add_accuracies(self, step: int, train: float, test: float) -> None:
        if not self.accuracies:
            self.say(EPOCH_HEADING)
        self.accuracies[step] = train, test
        self.say(f"{step / self.epoch_length:5.1f} {step:9,} {self._recent_loss():8.3f} {train:16.2%} {test:15.2%}")

    def say(self, text: str = "") -> None:
        self._replace_status("")
        print(text, file=self._screen, flush=True)

    def _recent_loss(self) -> float:
        return statistics.fmean(self.losses[-RECENT:] or [float("nan")])

    def _replace_status(self, status: str) -> None:
        # Spaces, not escape codes, which an old Windows console would print. Three more cover a terminal's "^C".
        if status or self._status:
            print("\r" + status.ljust(len(self._status) + 3), end="\r" * (not status), file=self._screen, flush=True)
        self._status = status


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds" if seconds >= 2 else f"{seconds:.2g} seconds"
