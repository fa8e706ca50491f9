"""Mark one answer: probe it, judge it, and explain what failed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from fishbook.engine import catalog
from fishbook.engine.exercise import Check, Exercise
from fishbook.engine.judge import known
from fishbook.engine.judge.verdict import passes
from fishbook.engine.load.library import Library
from fishbook.engine.load.source import Definition
from fishbook.engine.probe.observation import Crash, Observation
from fishbook.engine.probe.prober import Prober, Request, probe_here
from fishbook.engine.results import CheckResult, Result


@dataclass
class Marker:
    library: Library = field(default_factory=Library)
    seed: int = 0
    full: bool = False
    prober: Prober = probe_here

    def mark(self, exercise: Exercise, definition: Definition) -> Result:
        statement = definition.statement
        result = Result(exercise, "todo", definition.source.path, statement.node.lineno, statement.cell.number)
        if statement.is_stub:
            return result
        request = self.request(exercise, {exercise: definition}, list(catalog.before(exercise)))
        seen, failed = self._attempt(request)
        timed_out = any(o.crash and o.crash.error.startswith("OutOfTime") for o in seen.values())
        for other in _other_readings(request._replace(timed_out=timed_out), definition, seen):
            if failed and _badness(*(attempt := self._attempt(other))) < _badness(seen, failed):
                request, (seen, failed) = other, attempt
        self._fill(result, definition, seen, failed)
        if not failed:  # one thing at a time
            result.notes = _remarks(exercise, self.seed, seen) + self._notes(request)
        return result

    def mark_as_fits(self, candidates: list[Exercise], definition: Definition) -> Result:
        """Mark a definition as the first of the candidates, unless it is a right answer to another."""
        likeliest = self.mark(candidates[0], definition)
        others = (self.mark(exercise, definition) for exercise in candidates[1:] if likeliest.status == "failed")
        return next((result for result in others if result.status == "passed"), likeliest)

    def mark_end_to_end(self, result: Result, request: Request) -> Result:
        seen, failed = self._attempt(request)
        self._fill(result, None, seen, failed)
        if not failed and result.exercise.summary:
            result.notes = [result.exercise.summary(observation.value) for observation in seen.values()]
        return result

    def request(self, exercise: Exercise, homes: dict[Exercise, Definition], given: list[Exercise]) -> Request:
        places = {part.id: (str(definition.source.path), definition.name) for part, definition in homes.items()}
        return Request(exercise.id, places, [part.id for part in given], self.seed, self.full)

    def _attempt(self, request: Request) -> tuple[dict[Check, Observation], list[Check]]:
        exercise = catalog.by_id(request.exercise)
        seen = dict(zip(request.checks, self.prober(self.library, request), strict=True))
        return seen, [check for check in seen if not passes(exercise, check, self.seed, seen[check])]

    def _fill(
        self, result: Result, definition: Definition | None, seen: dict[Check, Observation], failed: list[Check]
    ) -> None:
        result.status = "failed" if failed else "passed"
        checks = {check: CheckResult(check.sentence, passed=True) for check in seen}
        if failed:
            from fishbook.engine.judge.diagnosis import Diagnosis

            diagnosis = Diagnosis(result.exercise, definition, self.seed, seen, failed)
            for check in failed:
                with np.errstate(all="ignore"):  # wrong answers are full of NaN and inf
                    cause, evidence = diagnosis.cause(check), diagnosis.evidence(check)
                output, exception = _start(seen[check].output), seen[check].exception
                checks[check] = CheckResult(
                    check.sentence, False, cause.name, cause.message, evidence, output, cause.place, exception
                )
        result.checks = list(checks.values())

    def _notes(self, request: Request) -> list[str]:
        request = request._replace(notes=True, timed_out=True)
        if not request.checks:
            return []
        seen, failed = self._attempt(request)
        warned = [f"NumPy will warn of {observation.warning}" for observation in seen.values() if observation.warning]
        return [check.sentence for check in failed] or warned[:1]


def _other_readings(request: Request, definition: Definition, seen: dict[Check, Observation]) -> Iterator[Request]:
    """Other fair ways to run an answer that has failed. The best result counts."""
    stood_in = [id for id in request.given if any(id in observation.stood_in for observation in seen.values())]
    if stood_in:  # the learner's own helpers may differ from the reference's, and fit this answer better
        yield request._replace(given=[])
    if len(stood_in) > 1 and any(
        o.crash and not request.timed_out and _may_be_a_helpers(o.crash) for o in seen.values()
    ):
        yield from (request._replace(given=[id for id in request.given if id != own]) for own in stood_in)
    source = definition.source
    reused = [name for name in definition.statement.uses if name not in source.definitions]
    if any(index > definition.position for name in reused for index in source.setters.get(name, [])):
        yield request._replace(early=True)


def _may_be_a_helpers(crash: Crash) -> bool:
    return crash.cause.name in ("misspelt-attribute", "missing-attribute", "wrong-arguments", "class-not-instance")


def _badness(seen: dict[Check, Observation], failed: list[Check]) -> tuple[int, int]:
    return len(failed), sum(observation.crash is not None for observation in seen.values())


def _remarks(exercise: Exercise, seed: int, seen: dict[Check, Observation]) -> list[str]:
    """What costs no points now, but will bite later."""
    remarks: dict[str, str] = {}
    for check, observation in seen.items():
        if observation.output.strip():
            first_line = observation.output.strip().partition("\n")[0][:60]
            remarks.setdefault("print", f"Your code prints ({first_line}). Take that out if it was only for debugging.")
        for name in observation.changed_input:
            if name not in known.expected(exercise, check, seed).changed_input:
                remarks.setdefault(
                    "change", f"{name} changes the array that it is given, so its caller's array changes too."
                )
    return list(remarks.values())


def _start(output: str, most_lines: int = 12) -> str:
    lines = output.rstrip().split("\n")
    is_cut = len(lines) > most_lines or any(len(line) > 200 for line in lines)
    return "\n".join([line[:200] for line in lines[:most_lines]] + ["... (cut short)"] * is_cut)
