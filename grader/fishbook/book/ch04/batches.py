"""Rules for random batches. Each row carries its number, so a batch tells where it came from."""

from typing import Any

import numpy as np

from fishbook.authoring import Array, Cause, say

from ..toolbox import one_hot


def numbered_rows(count: int, first: int = 0) -> tuple[Array, Array]:
    row_numbers = np.arange(first, first + count)
    return row_numbers[:, None] + np.array([0.0, 0.25]), one_hot(row_numbers % 7, 7)


def batch_fault(batch: Any, count: int, batch_size: int, as_labels: bool = False) -> Cause | None:
    if not isinstance(batch, list) or len(batch) != 2:
        return Cause("wrong-form", "The result should be a pair of arrays: (x_batch, t_batch).")
    x, t = (np.array(part) for part in batch)
    all_x, all_t = numbered_rows(count)
    all_t = all_t.argmax(axis=1) if as_labels else all_t
    shapes = (batch_size, *all_x.shape[1:]), (batch_size, *all_t.shape[1:])
    if (t.shape, x.shape) == shapes:
        return Cause("pair-swapped", "The batch's t comes first and its x second. It should be the other way round.")
    if (x.shape, t.shape) != shapes:
        message = say(
            "The batch's x and t have shapes {x} and {t}, not {right_x} and {right_t}.",
            x=str(x.shape),
            t=str(t.shape),
            right_x=str(shapes[0]),
            right_t=str(shapes[1]),
        )
        return Cause("batch-wrong-size", message)
    if not (x[:, None] == all_x).all(axis=2).any(axis=1).all():
        return Cause("batch-foreign-rows", "The batch has rows that are not rows of the set to pick from.")
    if not np.array_equal(t, all_t[x[:, 0].astype(int)]):
        return Cause(
            "batch-not-paired", "The rows of t no longer belong to the rows of x. Pick once, and use that for both."
        )
    return None


def randomness_fault(batches: Any, count: int) -> Cause | None:
    """With 20 picks or more for each row, a fair choice misses one less than once in ten million runs."""
    picks = np.array([np.array(x)[:, 0] for x, _ in batches])
    if (picks == picks[0]).all():
        return Cause(
            "batch-always-the-same", "Every batch is the same. Pick at random each time, and set no seed here."
        )
    if len(set(picks.flat)) < count:
        # Both counts are above 1 here: one batch, or one row, would have been "always the same".
        message = say(
            "In {batches} batches, only {picked} of {rows} rows, from {first:g} to {last:g}, were picked. "
            "Which range do you pick from?",
            batches=len(picks),
            picked=len(set(picks.flat)),
            rows=count,
            first=float(picks.min()),
            last=float(picks.max()),
        )
        return Cause("batch-from-part-of-the-set", message)
    if (np.diff(picks) % count <= 1).all():
        return Cause(
            "batch-of-neighbours", "Each batch is a run of neighbouring rows. Pick every row on its own, at random."
        )
    return None
