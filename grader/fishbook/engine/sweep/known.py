"""Cases that lie within a domain, with what the reference gives for them."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from fishbook.authoring import Check, Exercise, Generator, Subject, differences
from fishbook.authoring.draws import Case, Draw, OutsideDomain
from fishbook.authoring.slips import Slip
from fishbook.engine.judge.known import slip_in_reference
from fishbook.engine.judge.verdict import objection
from fishbook.engine.run import recording
from fishbook.engine.run.cases import SWEEP, Cases
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.plain import is_finite, plain
from fishbook.engine.run.request import PRACTICE_SEEDS
from fishbook.engine.run.runner import observe
from fishbook.engine.sweep import shrinking
from fishbook.engine.sweep.fresh import FIRST_PLAN, FreshDraw, Plan, further_plans

MOST_TRIES = 20  # at a case that the domain's assumptions allow
A_FEW = 2
MOST_IN_A_SMALL_CASE = 60  # numbers


class KnownCases:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.cases: list[Case] = []
        self.expected: list[Any] = []

    @cached_property
    def check(self) -> Cases:
        return Cases.of(self.exercise, self.cases, is_example=False)

    def add(self, reference: Subject, draw: Draw) -> bool:
        """Add the case that `draw` gives, if the domain allows it."""
        assert self.exercise.domain
        try:
            value = plain(self.exercise.domain.probe(reference, draw), depth=1)
        except OutsideDomain:
            return False
        if not is_finite(value):
            return False
        self.cases.append(draw.case)
        self.expected.append(value)
        return True

    def follow(self, plan: Plan, reference: Subject, rng: Generator) -> FreshDraw:
        for _ in range(MOST_TRIES):
            if self.add(reference, draw := FreshDraw(rng, plan)):
                break
        return draw

    def failing(self, seen: Observation) -> Iterable[int]:
        """The numbers of the cases that a run of `check` got wrong."""
        results = seen.value if isinstance(seen.value, dict) else {}
        for number, expected in enumerate(self.expected):
            if str(number) not in results or self._is_wrong(results[str(number)], expected):
                yield number

    def all_pass(self, seen: Observation) -> bool:
        if self not in seen.verdicts:
            seen.verdicts[self] = not seen.crash and not list(self.failing(seen))
        return seen.verdicts[self]

    def _is_wrong(self, yours: Any, expected: Any) -> bool:
        if self.check.rule:
            return objection(self.check, yours) is not None
        # What is expected here is known to be finite. With `nan`, that is not tested again for each array.
        return any(differences(yours, expected, self.check.tolerance, nan=True, floor=self.check.floor))


@lru_cache(maxsize=200)
def across_domain(exercise: Exercise, seed: int) -> KnownCases:
    if exercise.chapter.pack.is_exported:
        return _recorded(exercise, "sweep")
    if exercise.chapter.pack.is_private and seed in PRACTICE_SEEDS[1:]:  # its export has one sweep
        return across_domain(exercise, PRACTICE_SEEDS[0])
    known = KnownCases(exercise)

    def draw_all(reference: Subject, rng: Generator) -> None:
        assert exercise.domain
        first = known.follow(FIRST_PLAN, reference, rng)
        for plan in further_plans(first, exercise.domain.mixtures):
            known.follow(plan, reference, rng)

    _with_reference(exercise, seed, draw_all)
    if not known.cases:
        raise _slip(exercise, OutsideDomain())
    return known


@lru_cache(maxsize=200)
def a_few(exercise: Exercise, seed: int) -> KnownCases:
    """Ordinary cases, too many to guess the results of."""
    known = KnownCases(exercise)

    def draw_all(reference: Subject, rng: Generator) -> None:
        for _ in range(A_FEW):
            known.follow(FIRST_PLAN, reference, rng)

    _with_reference(exercise, seed, draw_all)
    return known


@cache
def small_cases(exercise: Exercise) -> KnownCases:
    """Simpler forms of the practice sweep's cases. They are all that a private pack can shrink a miss to."""
    if exercise.chapter.pack.is_exported:
        return _recorded(exercise, "small")
    seed = PRACTICE_SEEDS[0]
    cases = across_domain(exercise, seed).cases
    shorter = from_draws(exercise, (draw for case in cases for draw in shrinking.shorter(case)), seed).cases
    unlike = {recording.case_key(case): case for case in [*shorter, *cases]}.values()
    small = [case for case in unlike if shrinking.effort(case)[0] <= MOST_IN_A_SMALL_CASE]
    every = from_draws(exercise, (draw for case in small for draw in shrinking.rounded(case)), seed)
    known = KnownCases(exercise)
    for number in {recording.case_key(case): number for number, case in enumerate(every.cases)}.values():
        known.cases.append(every.cases[number])
        known.expected.append(every.expected[number])
    return known


def _recorded(exercise: Exercise, kind: str) -> KnownCases:
    known = KnownCases(exercise)
    known.cases = recording.cases(exercise, kind)
    known.expected = [recording.expected_in(exercise, case) for case in known.cases]
    return known


def from_draws(exercise: Exercise, draws: Iterable[Draw], seed: int) -> KnownCases:
    known = KnownCases(exercise)

    def draw_all(reference: Subject, _rng: Generator) -> None:
        for draw in draws:
            known.add(reference, draw)

    _with_reference(exercise, seed, draw_all)
    return known


def _with_reference(exercise: Exercise, seed: int, probe: Callable[[Subject, Generator], None]) -> None:
    def quietly(reference: Subject, rng: Generator) -> None:
        with np.errstate(all="ignore"):
            probe(reference, rng)

    seen = observe(exercise, Check(SWEEP, "", quietly), seed, lambda part: part.reference)
    if seen.exception:
        raise _slip(exercise, seen.exception)


def _slip(exercise: Exercise, error: BaseException) -> Slip:
    assert exercise.domain
    return slip_in_reference(exercise, error, exercise.spot_of(exercise.domain))
