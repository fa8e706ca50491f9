"""Check one answer: run it, judge it, and explain what failed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fishbook.authoring import Cause, Check, EndToEnd, Exercise, Item, Note, Words
from fishbook.engine import catalog, finding
from fishbook.engine.judge import known
from fishbook.engine.judge.verdict import passes
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.source import Definition
from fishbook.engine.results import CheckResult, Result
from fishbook.engine.run.observation import Crash, Observation
from fishbook.engine.run.request import Home, Request
from fishbook.engine.run.runner import Runner, run_here

# Points come from the checker's own seed, which a grader keeps private. All that a student reads comes from these.
PRACTICE_SEEDS = (0, 1, 2)
FAILS_IN_PRIVATE = (
    "This passes on the practice inputs, but not on the others that grading uses. "
    "Does your code work for every input that the docstring allows?"
)
# The causes that may be named from a private run, since a name that is on a list can give no input away.
STOPS = {
    "calls-the-reference": "This takes the kit's own answer. Write yours here.",
    "python-crashed": "Python crashed while it ran your code.",
    "calls-exit": "Your code ended Python before it gave a result.",
    "out-of-memory": "Your code ran out of memory.",
    "endless-loop": "Your code ran out of time. Does a loop never end?",
    "too-slow": "Your code ran out of time. It does far more work than it needs to.",
}


class Attempt(NamedTuple):
    request: Request
    seen: dict[Check, Observation]
    failed: list[Check]

    @property
    def badness(self) -> tuple[int, int]:
        return len(self.failed), len(self.crashes)

    @property
    def crashes(self) -> list[Crash]:
        return [observation.crash for observation in self.seen.values() if observation.crash]

    @property
    def timed_out(self) -> bool:
        return any(crash.error.startswith("OutOfTime") for crash in self.crashes)


@dataclass
class Checker:
    code_files: CodeFiles
    seed: int = PRACTICE_SEEDS[0]
    full: bool = False
    runner: Runner = run_here

    def check(self, exercise: Exercise, definition: Definition) -> Result:
        statement = definition.statement
        result = Result(exercise, "todo", definition.source.path, statement.node.lineno, statement.cell.number)
        if statement.is_stub:
            return result
        best = first = self._attempt(self.request(exercise, {exercise: definition}, list(catalog.before(exercise))))
        for request in _other_readings(first, definition) if first.failed else ():
            best = min(best, self._attempt(request), key=lambda attempt: attempt.badness)
            if not best.failed:
                break
        self._fill(result, definition, best)
        if not best.failed:  # one thing at a time
            result.notes = self._notes(best)
        return result

    def check_as_fits(self, candidates: list[Exercise], definition: Definition) -> Result:
        """Check a definition as the first of the candidates, unless it is a right answer to another."""
        likeliest = self.check(candidates[0], definition)
        others = (self.check(exercise, definition) for exercise in candidates[1:] if likeliest.status == "failed")
        return next((result for result in others if result.status == "passed"), likeliest)

    def check_end_to_end(self, result: Result, request: Request) -> Result:
        attempt = self._attempt(request)
        self._fill(result, None, attempt)
        if not attempt.failed and isinstance(result.item, EndToEnd):
            result.notes = [result.item.summary(observation.value) for observation in attempt.seen.values()]
        return result

    def request(self, item: Item, homes: dict[Exercise, Definition], given: list[Exercise]) -> Request:
        places = {part: Home(str(home.source.path), home.name, home.source.stop) for part, home in homes.items()}
        return Request(item, places, given, self.seed, self.full)

    def _attempt(self, request: Request) -> Attempt:
        seen: dict[Any, Observation] = dict(zip(request.trials, self.runner(self.code_files, request), strict=True))
        return Attempt(
            request, seen, [check for check in seen if not passes(request.item, check, request.seed, seen[check])]
        )

    def _fill(self, result: Result, definition: Definition | None, graded: Attempt) -> None:
        result.status = "failed" if graded.failed else "passed"
        explained: dict[Check, CheckResult] = {}
        practice = self._in_practice(graded)
        while not explained.keys() >= {*graded.failed} and (attempt := next(practice, None)):
            explained = _explained(result.item, definition, attempt) | explained
        for check, seen in graded.seen.items():
            if check in graded.failed:
                result.checks.append(explained.get(check) or _without_inputs(check, seen))
            else:
                result.checks.append(CheckResult(check.id, check.sentence))

    def _in_practice(self, graded: Attempt) -> Iterator[Attempt]:
        """The same attempt, on inputs that anyone may see."""
        if graded.request.seed in PRACTICE_SEEDS:
            yield graded
            return
        is_training = isinstance(graded.request.item, EndToEnd)
        if is_training and graded.timed_out:
            return  # it would take as long again
        request = graded.request._replace(timed_out=graded.request.timed_out or graded.timed_out)
        for seed in PRACTICE_SEEDS[:1] if is_training else PRACTICE_SEEDS:
            yield self._attempt(request._replace(seed=seed))

    def _notes(self, passed: Attempt) -> list[Words]:
        """What costs no points now, but will bite later."""
        remarks = _remarks(passed) and _remarks(next(self._in_practice(passed)))
        request = passed.request._replace(for_notes=True, timed_out=True)
        if not request.trials:
            return remarks
        further = self._attempt(request)
        if further.failed:
            return remarks + [note.message for note in further.failed if isinstance(note, Note)]
        return remarks + (_warnings(further) and _warnings(next(self._in_practice(further))))[:1]


def _other_readings(first: Attempt, definition: Definition) -> Iterator[Request]:
    """Other fair ways to run an answer that has failed. The best result counts."""
    request = first.request._replace(timed_out=first.timed_out)
    used = {id for observation in first.seen.values() for id in observation.stood_in}
    stood_in = [exercise for exercise in request.given if exercise.id in used]
    if stood_in:  # the learner's own helpers may differ from the reference's, and fit this answer better
        yield request._replace(given=[])
    if len(stood_in) > 1 and not first.timed_out and any(map(_may_be_a_helpers, first.crashes)):
        yield from (request._replace(given=[other for other in request.given if other is not own]) for own in stood_in)
    source = definition.source
    if source.is_notebook and not source.course_chapter_id:  # a reader tried it out before going on to reuse its names
        start = source.through_cell(definition.statement.cell.number or 0)
        if len(start.statements) < len(source.statements) and finding.is_reused(start, source, definition):
            yield request._replace(homes={e: home._replace(stop=start.stop) for e, home in request.homes.items()})


def _may_be_a_helpers(crash: Crash) -> bool:
    return crash.cause.name in ("misspelt-attribute", "missing-attribute", "wrong-arguments", "class-not-instance")


def _explained(exercise: Item, definition: Definition | None, attempt: Attempt) -> dict[Check, CheckResult]:
    if not attempt.failed:
        return {}
    from fishbook.engine.diagnose.diagnosis import Diagnosis

    diagnosis = Diagnosis(exercise, definition, attempt.request.seed, attempt.seen, attempt.failed)
    explained = {}
    for check in attempt.failed:
        with np.errstate(all="ignore"):  # wrong answers are full of NaN and inf
            cause, evidence = diagnosis.cause(check), diagnosis.evidence(check)
        seen = attempt.seen[check]
        explained[check] = CheckResult(check.id, check.sentence, cause, evidence, _start(seen.output), seen.exception)
    return explained


def _without_inputs(check: Check, seen: Observation) -> CheckResult:
    if seen.crash and (name := seen.crash.cause.name) in STOPS:
        return CheckResult(check.id, check.sentence, Cause(name, STOPS[name]))
    return CheckResult(check.id, check.sentence, Cause("fails-on-other-inputs", FAILS_IN_PRIVATE))


def _remarks(attempt: Attempt) -> list[Words]:
    exercise = attempt.request.item
    remarks: dict[str, Words] = {}
    for check, observation in attempt.seen.items():
        if observation.output.strip():
            first_line = observation.output.strip().partition("\n")[0][:60]
            remarks.setdefault("print", f"Your code prints ({first_line}). Take that out if it was only for debugging.")
        for name in observation.changed_input:
            if name not in known.expected(exercise, check, attempt.request.seed).changed_input:
                remarks.setdefault(
                    "change", f"{name} changes the array that it is given, so its caller's array changes too."
                )
    return list(remarks.values())


def _warnings(attempt: Attempt) -> list[Words]:
    return [f"NumPy will warn of {seen.warning}" for seen in attempt.seen.values() if seen.warning]


def _start(output: str, most_lines: int = 12) -> str:
    lines = output.rstrip().split("\n")
    shown = [line[:200] for line in lines[:most_lines]]
    return "\n".join(shown if shown == lines else [*shown, "... (cut short)"])
