"""Check one answer: run it, judge it, and explain what failed. diagnose/ is imported only once something has."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from fishbook.authoring import Cause, Check, EndToEnd, Exercise, Item, Words, say
from fishbook.engine import catalog
from fishbook.engine.judge import known, remarks
from fishbook.engine.judge.verdict import Attempt, judged, passes
from fishbook.engine.load import finding
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.script import may_depend_on_errors
from fishbook.engine.load.source import Definition
from fishbook.engine.results import CheckResult, Result, blank_result
from fishbook.engine.run.adapters import Adapter
from fishbook.engine.run.cases import SWEEP, Cases
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.request import PRACTICE_SEEDS, Home, Request
from fishbook.engine.run.runner import Runner, run_here
from fishbook.engine.run.surroundings import keeping_random_state
from fishbook.engine.sweep.known import KnownCases, a_few, across_domain
from fishbook.engine.sweep.search import Miss, Sweep

# Memorised results fail on every private input. An honest answer must not lose by chance what it has in practice.
PRIVATE_TRIES = 50
MOST_STOPS = 10  # of those tries, for a private pack. Each may take seconds
FAILS_IN_PRIVATE = Cause(
    "fails-on-other-inputs",
    say(
        "This passes on the practice inputs, but not on the others that grading uses. "
        "Does your code work for every input that the docstring allows?"
    ),
)
UNEXPLAINED = Cause(None, "")
# The causes that may be named from a private run, since a name that is on a list can give no input away.
NAMED_IN_PRIVATE = [
    Cause("calls-the-reference", say("This takes the kit's own answer. Write yours here.")),
    Cause("python-crashed", say("Python crashed while it ran your code.")),
    Cause("calls-exit", say("Your code ended Python before it gave a result.")),
    Cause("out-of-memory", say("Your code ran out of memory.")),
    Cause("endless-loop", say("Your code ran out of time. Does a loop never end?")),
    Cause("too-slow", say("Your code ran out of time. It does far more work than it needs to.")),
]
# Crashes that may come of using a stand-in as one would use one's own helper.
MISFITS = {"misspelt-attribute", "missing-attribute", "wrong-arguments", "class-not-instance"}


class PutOff(NamedTuple):
    """One answer's private runs."""

    first: Request  # it is nearly always the only one
    failing_checks: Callable[[], dict[Check, CheckResult]]  # this makes them


@dataclass
class Checker:
    """The practice seeds settle the points, so all fronts agree. A private `seed` only exposes memorised results."""

    code_files: CodeFiles
    seed: int = PRACTICE_SEEDS[0]
    full: bool = False
    runner: Runner = run_here
    explains: bool = True  # without it, a failure gets its points but no cause. That is quicker, for proofs
    other_names: Sequence[Sequence[str]] = ()  # see `Program`
    aliases: Sequence[Sequence[str]] = ()  # likewise
    is_hasty: bool = False  # see `Relevance`
    put_off: list[PutOff] | None = None  # with a list here, the private runs are taken to pass, and wait in it

    @keeping_random_state()
    def check(self, exercise: Exercise, definition: Definition, adapter: Adapter | None = None) -> Result:
        if definition.statement.is_stub:
            return blank_result(exercise, definition)
        return self.result_of(
            self.best_attempt(self.request_for(exercise, definition, adapter), definition), definition
        )

    def request_for(self, exercise: Exercise, definition: Definition, adapter: Adapter | None = None) -> Request:
        return self.request(exercise, {exercise: definition}, list(catalog.before(exercise)))._replace(adapter=adapter)

    def best_attempt(self, request: Request, definition: Definition) -> Attempt:
        """This settles whether it passes, and explains nothing."""
        best = self._swept(request)
        return self._best_reading(best, definition) if best.failed else best

    def result_of(self, best: Attempt, definition: Definition, with_notes: bool = True) -> Result:
        exercise = best.request.item
        assert isinstance(exercise, Exercise)
        result = blank_result(exercise, definition)
        failures = self._lucky_passes(best, definition)
        if memorised := self._memorised(best, failures):
            failures |= memorised
        if not (memorised and best.request.cases):  # the sweep costs points only where nothing else does
            failures |= self._explained(best, definition)
        _fill(result, best, failures)
        if with_notes and not failures:  # one thing at a time
            result.notes = remarks.side_effects(best) + self._notes(exercise, best.request)
        return result

    def check_as_fits(self, candidates: list[Exercise], definition: Definition) -> Result:
        """Check a definition as the first of the candidates, unless it is a right answer to another."""
        likeliest = self.check(candidates[0], definition)
        if likeliest.status != "failed":
            return likeliest
        others = (self.check(exercise, definition) for exercise in candidates[1:])
        return next((result for result in others if result.status == "passed"), likeliest)

    @keeping_random_state()
    def check_end_to_end(self, result: Result, request: Request) -> Result:
        """Its parts have passed on the private seed already."""
        attempt = self._attempt(request)
        _fill(result, attempt, self._explained(attempt, None))
        if not attempt.failed and isinstance(result.item, EndToEnd):
            result.notes = [result.item.summary(observation.value) for observation in attempt.seen.values()]
        return result

    def request(self, item: Item, homes: dict[Exercise, Definition], given: list[Exercise]) -> Request:
        places = {part: Home(str(home.source.path), home.name, home.source.stop) for part, home in homes.items()}
        return Request(
            item,
            places,
            given,
            PRACTICE_SEEDS[0],
            self.full,
            other_names=self.other_names,
            aliases=self.aliases,
            is_hasty=self.is_hasty,
        )

    def _attempt(self, request: Request) -> Attempt:
        return judged(request, self.runner(self.code_files, request))

    def _swept(self, request: Request) -> Attempt:
        """The checks, and if all are run and pass, the sweep."""
        attempt = self._attempt(request._replace(cases=None))
        is_partial = request.only or SWEEP in request.skipped
        if attempt.failed or is_partial or not (isinstance(request.item, Exercise) and request.item.domain):
            return attempt
        miss = self._sweep(request).first_miss()
        return attempt.with_miss(*miss) if miss else attempt

    def _sweep(self, request: Request) -> Sweep:
        def run(cases: Cases) -> Observation:
            nonlocal request
            (seen,) = self.runner(self.code_files, request.only_for(cases))
            if seen.crash and seen.crash.timed_out:
                request = request._replace(timed_out=True)
            return seen

        assert isinstance(request.item, Exercise)
        return Sweep(request.item, request.seed, run)

    def _best_reading(self, first: Attempt, definition: Definition) -> Attempt:
        best = first
        for request in self._other_readings(first, definition):
            best = min(best, self._swept(request), key=lambda attempt: attempt.badness)
            if not best.failed:
                break
        return best

    def _other_readings(self, first: Attempt, definition: Definition) -> Iterator[Request]:
        """Other fair ways to run an answer that has failed."""
        request = first.request._replace(timed_out=first.timed_out)
        used = {id for observation in first.seen.values() for id in observation.stood_in}
        stood_in = [exercise for exercise in request.given if exercise.id in used]
        if stood_in:  # the learner's own helpers may differ from the reference's, and fit this answer better
            yield request._replace(given=[])
        crash_names = (self.crash_name(first, check) for check in first.failed)
        if len(stood_in) > 1 and not first.timed_out and not MISFITS.isdisjoint(crash_names):
            for own in stood_in:
                yield request._replace(given=[other for other in request.given if other is not own])
        source = definition.source
        if source.is_notebook and not first.timed_out and may_depend_on_errors(source, definition.name):
            yield request._replace(as_kernel=True)
        if source.is_notebook and not source.course_chapter_id:  # a reader may try it out, then reuse its names
            start = source.through_cell_of(definition.statement)
            if len(start.statements) < len(source.statements) and finding.is_reused(start, source, definition):
                yield request._replace(homes={e: home._replace(stop=start.stop) for e, home in request.homes.items()})

    def _lucky_passes(self, best: Attempt, definition: Definition) -> dict[Check, CheckResult]:
        """An answer that fails one check may pass another by chance. The other practice seeds find that out."""
        failures: dict[Check, CheckResult] = {}
        if best.request.cases or not best.failed:
            return failures
        for seed in PRACTICE_SEEDS[1:]:
            request = best.request._replace(seed=seed, timed_out=best.timed_out)
            if passed := [check.id for check in _still_passing(best, failures)]:
                again = self._attempt(request._replace(only=passed))
                if again.failed and not best.timed_out:
                    again = self._attempt(request)  # a diagnosis goes by all the checks
                failures = self._explained(again, definition) | failures
        return failures

    def _memorised(self, best: Attempt, failures: dict[Check, CheckResult]) -> dict[Check, CheckResult]:
        """The checks that pass in practice, but never in private."""
        if self.seed in PRACTICE_SEEDS:
            return {}
        if best.request.item.chapter.pack.is_private:
            return self._from_a_table(best, failures)
        passed = _still_passing(best, failures)
        if not (suspected := [check for check in passed if not known.is_fixed(best.request.item, check)]):
            return {}
        if few := self._new_cases(best):
            first = best.request._replace(seed=self.seed).only_for(few.check)
        else:
            first = self._private_try(best, suspected, 0)
        if self.put_off is not None:
            self.put_off.append(PutOff(first, partial(replace(self, put_off=None)._memorised, best, dict(failures))))
            return {}
        if few and few.all_pass(*self.runner(self.code_files, first)):
            return {}
        for number in range(PRIVATE_TRIES):
            private = self._attempt(self._private_try(best, suspected, number))
            suspected = private.failed
            if not suspected or private.was_stopped:
                break
        return {check: self._without_inputs(private, check) for check in suspected}

    def _from_a_table(self, best: Attempt, failures: dict[Check, CheckResult]) -> dict[Check, CheckResult]:
        """An export holds every practice result. So the sweep is confirmed too, and a table loses all its checks."""
        item, passed = best.request.item, _still_passing(best, failures)
        assert isinstance(item, Exercise)
        suspected = [check.id for check in passed if not known.is_fixed(item, check)]
        if item.domain and not best.failed:
            suspected.append(SWEEP)
        stops = 0
        for number in range(PRIVATE_TRIES):
            if not suspected or stops == MOST_STOPS:
                break
            seed = self.seed + number * 2**64
            sweep = across_domain(item, seed) if SWEEP in suspected else None
            request = best.request._replace(seed=seed, only=suspected, cases=sweep.check if sweep else None)
            request = request._replace(timed_out=best.timed_out or stops > 0)
            if self.put_off is not None:
                later = partial(replace(self, put_off=None)._from_a_table, best, dict(failures))
                self.put_off.append(PutOff(request, later))
                return {}
            seen = dict(zip(request.checks, self.runner(self.code_files, request), strict=True))
            stops += Attempt(request, seen, []).was_stopped
            suspected = [
                check.id
                for check, its in seen.items()
                if not (sweep.all_pass(its) if sweep and check is sweep.check else passes(item, check, seed, its))
            ]
        return {check: CheckResult(check.id, check.sentence, FAILS_IN_PRIVATE) for check in passed if suspected}

    def _new_cases(self, best: Attempt) -> KnownCases | None:
        """For an answer that has passed its sweep. They show at little cost that it works its results out."""
        item = best.request.item
        if best.failed or not (isinstance(item, Exercise) and item.domain):
            return None
        few = a_few(item, self.seed)
        return few if any(case.arrays for case in few.cases) else None  # sizes and choices alone are not new

    def _private_try(self, best: Attempt, checks: list[Check], number: int) -> Request:
        ids = [check.id for check in checks]
        return best.request._replace(seed=self.seed + number * 2**64, only=ids, cases=None, timed_out=best.timed_out)

    def _explained(self, practice: Attempt, definition: Definition | None) -> dict[Check, CheckResult]:
        if not (practice.failed and self.explains):
            return {check: CheckResult(check.id, check.sentence, UNEXPLAINED) for check in practice.failed}
        from fishbook.engine.diagnose.diagnosis import diagnose
        from fishbook.engine.diagnose.lines import with_lines

        if example := practice.request.cases:
            practice = practice.with_miss(*self._sweep(practice.request).shrunk(Miss(example, practice.seen[example])))
        findings = diagnose(practice, self.code_files, definition)
        findings = with_lines(findings, practice, self.code_files, definition, self.runner)
        explained = {}
        for check, (cause, evidence) in findings.items():
            seen = practice.seen[check]
            output = _start(seen.output)
            explained[check] = CheckResult(check.id, check.sentence, cause, evidence, output, seen.exception)
        return explained

    def _without_inputs(self, private: Attempt, check: Check) -> CheckResult:
        name = self.crash_name(private, check)
        cause = next((cause for cause in NAMED_IN_PRIVATE if cause.name == name), FAILS_IN_PRIVATE)
        return CheckResult(check.id, check.sentence, cause)

    def crash_name(self, attempt: Attempt, check: Check) -> str | None:
        if not (crash := attempt.seen[check].crash):
            return None
        from fishbook.engine.diagnose.crashes import explain

        return explain(crash, attempt.request, self.code_files).cause.name

    def _notes(self, exercise: Exercise, passed: Request) -> list[Words]:
        """What further inputs show, which the docstring does not ask for."""
        if not exercise.notes:
            return []
        request = passed.only_for_notes()
        observations = self.runner(self.code_files, request)
        tried = zip(exercise.notes, observations, strict=True)
        if messages := [note.message for note, seen in tried if not passes(exercise, note, request.seed, seen)]:
            return messages
        return remarks.first_warning(observations)


def _still_passing(attempt: Attempt, failures: dict[Check, CheckResult]) -> list[Check]:
    """The checks that pass in this attempt, and have failed on no other seed."""
    return [check for check in attempt.seen if check not in attempt.failed and check not in failures]


def _fill(result: Result, attempt: Attempt, failures: dict[Check, CheckResult]) -> None:
    result.status = "failed" if failures else "passed"
    readable = attempt.request._replace(cases=None).checks
    result.checks = [failures.get(check) or CheckResult(check.id, check.sentence) for check in readable]
    result.checks += [failure for check, failure in failures.items() if check not in readable]


def _start(output: str, most_lines: int = 12) -> Words:
    lines = output.rstrip().split("\n")
    shown = [line[:200] for line in lines[:most_lines]]
    text = "\n".join(shown)
    return text if shown == lines else say("{output}\n... (cut short)", output=text)
