"""Say early which runs a work is going to need, for a runner that is quicker with many at once than with each alone."""

from collections.abc import Callable

from fishbook.authoring import Exercise
from fishbook.engine.judge.verdict import judged
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.request import Request
from fishbook.engine.sweep.known import across_domain
from fishbook.engine.work.work import Work

# It may stop early, and give only the observations of the first few.
RunMany = Callable[[list[Request]], list[list[Observation]]]


def run_ahead(work: Work, run_many: RunMany) -> None:
    """The checks of every answer, and then the sweeps and notes of those that pass. It settles nothing."""
    answers = ((exercise, answer) for exercise in work.exercises for answer in work.first_answers(exercise))
    checks = [work.checker.request_for(*pair) for pair in answers if not pair[1].statement.is_stub]
    seen = zip(checks, run_many(checks), strict=False)
    passed = [request for request, observations in seen if not judged(request, observations).failed]
    run_many(after_the_checks(passed))


def after_the_checks(passed: list[Request]) -> list[Request]:
    """Those with one time limit come together, since a child has to tell its caller of each change."""
    sweeps, notes = [], []
    for request in passed:
        exercise = request.item
        assert isinstance(exercise, Exercise)
        if exercise.domain:
            sweeps.append(request.only_for(across_domain(exercise, request.seed).check))
        if exercise.notes:
            notes.append(request.only_for_notes())
    return sweeps + notes
