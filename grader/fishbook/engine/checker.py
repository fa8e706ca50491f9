"""Check one answer: run it, judge it, and explain what failed. diagnose/ is imported only once something has."""

from collections.abc import Iterator
from dataclasses import dataclass

from fishbook.authoring import Cause, Check, EndToEnd, Exercise, Item, Words, say
from fishbook.engine import catalog
from fishbook.engine.judge import remarks
from fishbook.engine.judge.verdict import Attempt, judged, passes
from fishbook.engine.load import finding
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.script import may_depend_on_errors
from fishbook.engine.load.source import Definition
from fishbook.engine.results import CheckResult, Result
from fishbook.engine.run.request import Home, Request
from fishbook.engine.run.runner import Runner, run_here

# Points come from the checker's own seed, which a grader keeps private. All that a student reads comes from these.
PRACTICE_SEEDS = (0, 1, 2)
FAILS_IN_PRIVATE = Cause(
    "fails-on-other-inputs",
    "This passes on the practice inputs, but not on the others that grading uses. "
    "Does your code work for every input that the docstring allows?",
)
# The causes that may be named from a private run, since a name that is on a list can give no input away.
NAMED_IN_PRIVATE = [
    Cause("calls-the-reference", "This takes the kit's own answer. Write yours here."),
    Cause("python-crashed", "Python crashed while it ran your code."),
    Cause("calls-exit", "Your code ended Python before it gave a result."),
    Cause("out-of-memory", "Your code ran out of memory."),
    Cause("endless-loop", "Your code ran out of time. Does a loop never end?"),
    Cause("too-slow", "Your code ran out of time. It does far more work than it needs to."),
]
# Crashes that may come of using a stand-in as one would use one's own helper.
MISFITS = {"misspelt-attribute", "missing-attribute", "wrong-arguments", "class-not-instance"}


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
        best = self._attempt(self.request(exercise, {exercise: definition}, list(catalog.before(exercise))))
        if best.failed:
            best = self._best_reading(best, definition)
        self._fill(result, definition, best)
        if not best.failed:  # one thing at a time
            result.notes = self._side_effects(best) + self._notes(exercise, best.request)
        return result

    def check_as_fits(self, candidates: list[Exercise], definition: Definition) -> Result:
        """Check a definition as the first of the candidates, unless it is a right answer to another."""
        likeliest = self.check(candidates[0], definition)
        if likeliest.status != "failed":
            return likeliest
        others = (self.check(exercise, definition) for exercise in candidates[1:])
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
        return judged(request, self.runner(self.code_files, request))

    def _best_reading(self, first: Attempt, definition: Definition) -> Attempt:
        best = first
        for request in self._other_readings(first, definition):
            best = min(best, self._attempt(request), key=lambda attempt: attempt.badness)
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
        crash_names = (self._crash_name(first, check) for check in first.failed)
        if len(stood_in) > 1 and not first.timed_out and not MISFITS.isdisjoint(crash_names):
            for own in stood_in:
                yield request._replace(given=[other for other in request.given if other is not own])
        source = definition.source
        if source.is_notebook and not first.timed_out and may_depend_on_errors(source, definition.name):
            yield request._replace(as_kernel=True)
        if source.is_notebook and not source.course_chapter_id:  # a reader may try it out, then reuse its names
            start = source.through_cell(definition.statement.cell.number or 0)
            if len(start.statements) < len(source.statements) and finding.is_reused(start, source, definition):
                yield request._replace(homes={e: home._replace(stop=start.stop) for e, home in request.homes.items()})

    def _fill(self, result: Result, definition: Definition | None, graded: Attempt) -> None:
        result.status = "failed" if graded.failed else "passed"
        explained: dict[Check, CheckResult] = {}
        if graded.failed:
            for attempt in self._in_practice(graded):
                explained = self._explained(attempt, definition) | explained
                if all(check in explained for check in graded.failed):
                    break
        for check in graded.seen:
            if check in graded.failed:
                result.checks.append(explained.get(check) or self._without_inputs(graded, check))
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

    def _explained(self, practice: Attempt, definition: Definition | None) -> dict[Check, CheckResult]:
        if not practice.failed:
            return {}
        from fishbook.engine.diagnose.diagnosis import diagnose

        explained = {}
        for check, (cause, evidence) in diagnose(practice, self.code_files, definition).items():
            seen = practice.seen[check]
            output = _start(seen.output)
            explained[check] = CheckResult(check.id, check.sentence, cause, evidence, output, seen.exception)
        return explained

    def _without_inputs(self, private: Attempt, check: Check) -> CheckResult:
        name = self._crash_name(private, check)
        cause = next((cause for cause in NAMED_IN_PRIVATE if cause.name == name), FAILS_IN_PRIVATE)
        return CheckResult(check.id, check.sentence, cause)

    def _crash_name(self, attempt: Attempt, check: Check) -> str | None:
        if not (crash := attempt.seen[check].crash):
            return None
        from fishbook.engine.diagnose.crashes import explain

        return explain(crash, attempt.request, self.code_files).cause.name

    def _side_effects(self, passed: Attempt) -> list[Words]:
        """They quote the code's own output, so they are taken from a practice run."""
        return remarks.side_effects(next(self._in_practice(passed))) if remarks.side_effects(passed) else []

    def _notes(self, exercise: Exercise, passed: Request) -> list[Words]:
        """What further inputs show, which the docstring does not ask for."""
        if not exercise.notes:
            return []
        request = passed._replace(for_notes=True, timed_out=True)
        observations = self.runner(self.code_files, request)
        tried = zip(exercise.notes, observations, strict=True)
        if messages := [note.message for note, seen in tried if not passes(exercise, note, request.seed, seen)]:
            return messages
        if remarks.first_warning(observations) and request.seed not in PRACTICE_SEEDS:
            observations = self.runner(self.code_files, request._replace(seed=PRACTICE_SEEDS[0]))
        return remarks.first_warning(observations)


def _start(output: str, most_lines: int = 12) -> Words:
    lines = output.rstrip().split("\n")
    shown = [line[:200] for line in lines[:most_lines]]
    text = "\n".join(shown)
    return text if shown == lines else say("{output}\n... (cut short)", output=text)
