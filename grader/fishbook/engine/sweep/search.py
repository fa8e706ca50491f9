"""Find a case that an answer gets wrong, and then the smallest one like it."""

from collections.abc import Callable
from typing import NamedTuple

from fishbook.authoring import Exercise
from fishbook.authoring.draws import Case
from fishbook.engine.judge.verdict import passes
from fishbook.engine.run.cases import Cases
from fishbook.engine.run.observation import Observation
from fishbook.engine.sweep import shrinking
from fishbook.engine.sweep.known import KnownCases, across_domain, from_draws, small_cases

MOST_ROUNDS = 12  # of shrinking. Each loads the answer anew


class Miss(NamedTuple):
    """An example that fails. It has several cases if the last one fails only after the others."""

    example: Cases
    seen: Observation


class Sweep(NamedTuple):
    exercise: Exercise
    seed: int
    run: Callable[[Cases], Observation]  # on the answer, freshly loaded

    def first_miss(self) -> Miss | None:
        """This settles the verdict."""
        known = across_domain(self.exercise, self.seed)
        seen = self.run(known.check)
        if seen.crash:  # it ran out of time, or ended its process
            alone = (self._miss([case]) for case in known.cases)
            return next(filter(None, alone), None) or Miss(self._example(known.cases), seen)
        if known.all_pass(seen):
            return None
        numbers = list(known.failing(seen))
        smallest = min(numbers, key=lambda number: shrinking.effort(known.cases[number]))
        return self._miss([known.cases[smallest]]) or self._after_others(known, numbers[0], seen)

    def shrunk(self, miss: Miss) -> Miss:
        """This only makes it easier to read."""
        if len(miss.example.cases) > 1 or (miss.seen.crash and miss.seen.crash.timed_out):
            return miss
        case = miss.example.cases[0]
        if self.exercise.chapter.pack.is_private:  # its export can judge no case that was not recorded
            return self._miss([self._simplest(case, small_cases(self.exercise))]) or miss
        for _ in range(MOST_ROUNDS):
            smaller = self._smaller(case)
            if smaller is None:
                break
            case = smaller
        return self._miss([case]) or miss

    def _smaller(self, case: Case) -> Case | None:
        best = self._simplest(case, from_draws(self.exercise, shrinking.simpler(case), self.seed))
        return None if best is case else best

    def _simplest(self, case: Case, known: KnownCases) -> Case:
        """Of a failing case, and those of the known ones that fail too."""
        seen = self.run(known.check)
        failing = [] if seen.crash else [known.cases[number] for number in known.failing(seen)]
        return min([case, *failing], key=shrinking.effort)

    def _after_others(self, known: KnownCases, number: int, seen: Observation) -> Miss:
        """The case passes alone, so the answer keeps something from one call to the next, or is random."""
        *earlier, case = known.cases[: number + 1]
        for others in (earlier[-1:], earlier[:1], earlier):
            if miss := self._miss([*others, case]):
                return miss
        results = seen.value if isinstance(seen.value, dict) else {}
        return Miss(self._example([*earlier, case]), Observation(results.get(str(number))))

    def _miss(self, cases: list[Case]) -> Miss | None:
        seen = self.run(example := self._example(cases))
        return None if passes(self.exercise, example, self.seed, seen) else Miss(example, seen)

    def _example(self, cases: list[Case]) -> Cases:
        return Cases.of(self.exercise, cases, is_example=True)
