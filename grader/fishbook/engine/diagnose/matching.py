"""Find the pack's mistake that does just what the learner's answer does."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fishbook.authoring import Cause, Check, Exercise, Mistake
from fishbook.authoring.compare import same
from fishbook.engine.diagnose.wrong_answers import load_mistakes, mistaken
from fishbook.engine.judge.verdict import Attempt, passes
from fishbook.engine.run.plain import is_finite, leaves

MOST_MISSES = 2  # failing checks on which every mistake is tried in vain, before the search ends


class Matches(NamedTuple):
    whole: dict[Check, Cause]  # one mistake accounts for every failing check
    partial: dict[Check, Cause]  # or else, those that account for some


class Matcher:
    def __init__(self, exercise: Exercise, attempt: Attempt, unexplained: list[Check]) -> None:
        """`unexplained` are the failing checks whose cause is not certain already."""
        load_mistakes(exercise.chapter)
        self.exercise = exercise
        self.seed = attempt.request.seed
        self.seen = attempt.seen
        self.failed = attempt.failed
        self.passed = [check for check in attempt.seen if check not in attempt.failed]
        self.unexplained = unexplained

    @cached_property
    def matches(self) -> Matches:
        partial: dict[Check, Cause] = {}
        misses = 0
        # A rule names its own cause, so its check is searched only if no other has failed.
        for check in [check for check in self.unexplained if not check.rule] or self.unexplained:
            # One NaN is much like another, and a rule knows what it was testing.
            if check in partial or (check.rule and not is_finite(self.seen[check].value)):
                continue
            ranked = self._ranked(check)
            # Under a rule, many results are right and many wrong, so two like mistakes need not agree there.
            if ranked and all(other in ranked[0] or other.rule for other in self.failed):
                return Matches(ranked[0], {})
            # Part of a match is enough where the values are telling: an answer may have two mistakes.
            is_clear = len(ranked) == 1 or (ranked and len(ranked[0]) > len(ranked[1]))
            if is_clear and _is_telling(self.seen[check].value):
                partial = ranked[0] | partial
            elif (misses := misses + 1) == MOST_MISSES:
                break
        return Matches({}, partial)

    def gap(self, check: Check) -> Cause | None:
        for gap in self.exercise.gaps:
            # With no passing check to go by, a crash says nothing about what the gap describes.
            is_telling = gap.passes or not self.seen[check].crash
            if gap.fails is check and set(gap.passes).issubset(self.passed) and is_telling:
                return gap.cause
        return None

    def acts_alike(self, mistake: Mistake, check: Check) -> bool:
        yours, wrong = self.seen[check], mistaken(self.exercise, mistake, check, self.seed)
        if yours.crash or wrong.crash:
            return bool(yours.crash and wrong.crash and yours.crash.error == wrong.crash.error)
        is_wrong = not passes(self.exercise, check, self.seed, wrong)
        return is_wrong and same(yours.value, wrong.value, check.tolerance, nan=True)

    def both_crash(self, mistake: Mistake, check: Check) -> bool:
        return bool(self.seen[check].crash and mistaken(self.exercise, mistake, check, self.seed).crash)

    def _ranked(self, check: Check) -> list[dict[Check, Cause]]:
        """For each mistake that acts alike on this check, all that it accounts for. The most come first."""
        accounted_for = [
            {other: mistake.cause for other in self.unexplained if self.acts_alike(mistake, other)}
            for mistake in self.exercise.mistakes
            if self.acts_alike(mistake, check) and self._is_possible(mistake)
        ]
        return sorted(accounted_for, key=len, reverse=True)

    def _is_possible(self, mistake: Mistake) -> bool:
        """A mistake that would fail a check that the learner passes is not the learner's mistake."""
        compared = (check for check in self.passed if not check.rule)
        observations = ((check, mistaken(self.exercise, mistake, check, self.seed)) for check in compared)
        return all(passes(self.exercise, check, self.seed, wrong) for check, wrong in observations)


def _is_telling(value: object) -> bool:
    """Many different mistakes crash alike, or give NaN, only zeros and ones, or a share such as 5 of 7."""
    arrays = [leaf for leaf in leaves(value) if isinstance(leaf, np.ndarray)]
    return is_finite(value) and any(((a != 0) & (a != 1)).any() and not _is_share(a) for a in arrays)


def _is_share(array: np.ndarray) -> bool:
    if array.ndim or not 0 < array < 1:
        return False
    multiples = array * np.arange(1, 50)
    return bool((np.abs(multiples - multiples.round()) < 1e-9).any())
