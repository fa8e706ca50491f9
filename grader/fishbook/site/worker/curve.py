"""A run's curves as points for the page, which is told of them while the run goes on."""

import math
import time

import numpy as np

from fishbook.authoring import Array
from fishbook.demos.progress import Progress
from fishbook.site.blocks import Json
from fishbook.site.worker import page

MOST_POINTS = 150
SECONDS_BETWEEN_NEWS = 0.1


def curves(losses: Array, accuracies: Array, steps: int) -> Json:
    """One batch's loss is noisy, so in a long run a point is the mean of several. The first loss has its own."""
    width = math.ceil(min(steps, 10 * len(losses)) / MOST_POINTS) or 1  # a run may be stopped long before its end
    ends = [*range(1, len(losses), width), len(losses)] if len(losses) else []
    means = [[end, float(losses[start:end].mean())] for start, end in zip([0, *ends], ends, strict=False)]
    points = accuracies[np.linspace(0, len(accuracies) - 1, min(len(accuracies), MOST_POINTS)).astype(int)].tolist()
    return {
        "steps": steps,
        "losses": means,
        "onTraining": [[step, 100 * share] for step, share, _ in points],
        "onTest": [[step, 100 * share] for step, _, share in points],
    }


class LiveProgress(Progress):
    def __init__(self, steps: int) -> None:
        super().__init__(steps)
        self._told_at = -math.inf

    def add_loss(self, loss: float) -> None:
        super().add_loss(loss)
        if time.monotonic() - self._told_at >= SECONDS_BETWEEN_NEWS:
            # Stop ends the worker, so the page must already have the words for that.
            page.tell({"curves": self.curves(), "status": str(self.status()), "ifStopped": str(self.stopped())})
            self._told_at = time.monotonic()

    def curves(self) -> Json:
        return curves(np.array(self.losses), self.curve(), self.steps)
