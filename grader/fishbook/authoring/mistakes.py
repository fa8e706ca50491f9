"""Wrong answers that a pack knows. One that gives the same values as a learner's names the learner's mistake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from fishbook.authoring.causes import Cause

if TYPE_CHECKING:
    from fishbook.authoring.exercises import Check


@dataclass(frozen=True, eq=False)
class WrongCode:
    """A function or class in place of the reference. With `method`, a function in place of that one method."""

    cause: Cause
    code: Callable[..., Any]
    method: str | None = None


@dataclass(frozen=True, eq=False)
class Edit:
    """The reference with one token changed. `old` must stand just `times` times in it, or in its `method`."""

    cause: Cause
    old: str
    new: str
    method: str | None = None
    times: int = 1


Mistake = WrongCode | Edit


class Gap(NamedTuple):
    """A cause that shows in which checks fail, whatever the wrong values are."""

    cause: Cause
    passes: Sequence["Check"]
    fails: "Check"
