"""The shapes on which windows are tried, from the simplest up."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from fishbook.authoring import Check, Exercise, Generator, Subject

from .windows import Windows


class Case(NamedTuple):
    id: str
    windows: Windows
    message: str = ""  # for an answer that passes the simplest case, and fails this one


SIMPLEST = Case("simplest", Windows((1, 1, 3, 4), 2, 2))
CHANNELS = Case(
    "channels",
    Windows((1, 2, 2, 3), 2, 2),
    "It works for one image with one channel, but not for several channels. Print the shape after each step.",
)
IMAGES = Case(
    "images",
    Windows((2, 1, 2, 3), 2, 2),
    "It works for one image with one channel, but not for several images. Print the shape after each step.",
)
OBLONG = Case(
    "oblong_window",
    Windows((1, 1, 3, 4), 2, 3),
    "It works for one image with one channel, but not for a window that is not square. "
    "Print the shape after each step.",
)
STRIDE = Case(
    "stride",
    Windows((1, 1, 4, 6), 2, 2, stride=2),
    "It works for one image with one channel, but not for a stride. Print the shape after each step.",
)
LEFTOVER = Case(
    "pixels_left_over",
    Windows((1, 1, 4, 7), 2, 2, stride=3),
    "It works for one image with one channel, but not for a stride that leaves pixels over. "
    "Print the shape after each step.",
)
PADDING = Case(
    "padding",
    Windows((1, 1, 1, 2), 2, 2, pad=1),
    "It works for one image with one channel, but not for padding. Print the shape after each step.",
)
WIDE_PADDING = Case(
    "wide_padding",
    Windows((1, 1, 3, 2), 2, 2, pad=4),
    "It works for one image with one channel, but not for a tall image with wide padding. "
    "Print the shape after each step.",
)
EVERYTHING = Case(
    "all_at_once",
    Windows((2, 3, 9, 10), 4, 2, stride=3, pad=2),
    "It works for one image with one channel, but not for images, channels, stride and padding at once. "
    "Print the shape after each step.",
)
BATCH = Case(
    "batch",
    Windows((2, 3, 5, 7), 2, 3),
    "It works for one image with one channel, but not for several images and channels, and a window that is not "
    "square. Print the shape after each step.",
)

POOL_SIMPLEST = Case("simplest", Windows((1, 1, 4, 6), 2, 2, stride=2))
POOL_BATCH = Case(
    "batch",
    Windows((2, 3, 8, 10), 2, 2, stride=2),
    "It works for one image with one channel, but not for several images and channels. "
    "Print the shape after each step.",
)
POOL_OVERLAP = Case(
    "overlap",
    Windows((2, 3, 5, 7), 2, 3),
    "It works for one image with one channel, but not for windows that overlap, and are not square. "
    "Print the shape after each step.",
)
POOL_LEFTOVER = LEFTOVER._replace(windows=Windows((1, 2, 9, 15), 3, 2, stride=5))


def check_cases(
    exercise: Exercise,
    probe: Callable[[Windows, Subject, Generator], Any],
    sentences: dict[Case, str],
    prefix: str = "",
) -> list[Check]:
    """Add a check for each case. The first must be the simplest. `prefix` goes before each check's id."""
    checks = {
        case: exercise.check(sentence, id=prefix + case.id)(partial(probe, case.windows))
        for case, sentence in sentences.items()
    }
    simplest, *harder = checks
    for case in harder:
        exercise.gap("simplest-case-only", case.message, passes=[checks[simplest]], fails=checks[case])
    return list(checks.values())
