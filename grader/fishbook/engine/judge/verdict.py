"""Does an observation pass its check?"""

from typing import Any, NamedTuple

import numpy as np

from fishbook.authoring import Cause, Check, Item, Note, say
from fishbook.authoring.compare import same
from fishbook.engine.judge import known
from fishbook.engine.run.cases import Cases
from fishbook.engine.run.observation import Observation, Stop
from fishbook.engine.run.request import Request

WRONG_FORM = Cause("wrong-form", say("Your result does not have the form that the docstring describes."))


class Attempt(NamedTuple):
    """One run of an item's checks, judged."""

    request: Request
    seen: dict[Check, Observation]
    failed: list[Check]

    @property
    def badness(self) -> tuple[int, bool, int]:
        crashes = sum(seen.crash is not None for seen in self.seen.values())
        fails_a_readable_check = bool(self.failed) and not self.request.cases
        return len(self.failed), fails_a_readable_check, crashes

    def with_miss(self, example: Cases, seen: Observation) -> "Attempt":
        """This attempt, failed by the sweep alone."""
        checks = {check: its for check, its in self.seen.items() if check is not self.request.cases}
        return Attempt(self.request._replace(cases=example), checks | {example: seen}, [example])

    @property
    def timed_out(self) -> bool:
        return any(seen.crash and seen.crash.timed_out for seen in self.seen.values())

    @property
    def was_stopped(self) -> bool:
        """Another try would cost as much again."""
        return self.timed_out or any(isinstance(seen.crash, Stop) for seen in self.seen.values())


def judged(request: Request, observations: list[Observation]) -> Attempt:
    seen = dict(zip(request.checks, observations, strict=True))
    failed = [check for check in seen if not passes(request.item, check, request.seed, seen[check])]
    return Attempt(request, seen, failed)


def passes(item: Item, trial: Check | Note, seed: int, seen: Observation) -> bool:
    """It is remembered with the observation, which a runner may give again to whoever has the same results."""
    if seen.crash:
        return False
    if isinstance(trial, Cases):  # an example is made for one answer
        return _is_right(item, trial, seed, seen)
    if (key := (item, trial, seed)) not in seen.verdicts:
        seen.verdicts[key] = _is_right(item, trial, seed, seen)
    return seen.verdicts[key]


def _is_right(item: Item, trial: Check | Note, seed: int, seen: Observation) -> bool:
    if isinstance(trial, Note):
        return same(seen.value, known.expected(item, trial, seed).value, trial.tolerance)
    if trial.rule:
        return objection(trial, seen.value) is None
    return not any(trial.differences(seen.value, known.expected(item, trial, seed).value))


def objection(check: Check, value: Any) -> Cause | None:
    """What the check's own rule has against a value."""
    assert check.rule
    try:
        with np.errstate(all="ignore"):
            return check.rule(value)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return WRONG_FORM  # so that no rule has to test for None, text and wrong shapes first
