"""Run a learner's answers together in this process, as a picture or a training run does."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import NamedTuple

from fishbook.authoring import Cause, Exercise, FishbookError, say
from fishbook.engine.load.clock import Clock, OutOfTime
from fishbook.engine.load.script import is_stop
from fishbook.engine.run.frames import learner_frames
from fishbook.engine.run.inspection import facts_of
from fishbook.engine.run.progress import followed
from fishbook.engine.run.runner import run_in_full
from fishbook.engine.run.surroundings import Console, Surroundings, guarded
from fishbook.engine.work.work import Work


class Crashed(FishbookError):
    def __init__(self, cause: Cause) -> None:
        told = cause.message
        for line in cause.lines[1:]:
            told = say("{above}\n  {line}", above=told, line=line)
        super().__init__(told)
        self.cause = cause  # for a front that shows its places in its own way


class OwnCode(NamedTuple):
    answers: SimpleNamespace  # the learner's function or class for each part, by the exercise's name
    console: Console  # its `text` is the start of all that was printed in the block, which is not shown


@contextmanager
def running_own_code(
    work: Work, parts: Sequence[Exercise], seed: int = 0, given: Collection[Exercise] = (), seconds: float = math.inf
) -> Iterator[OwnCode]:
    """The block runs under the guard. A crash in it is raised as Crashed, explained from the learner's own line.

    The reference stands in for `given`. `seconds` is the time limit from one `report_progress` to the next.
    """
    latest = max(parts, key=lambda part: part.order)
    request = work.own_code(latest, [part for part in work.needs(latest, parts) if part not in given])
    request = request._replace(given=[*request.given, *given])
    surroundings, clock = Surroundings(), Clock()
    try:
        with (
            guarded(request.folder),
            run_in_full(work.checker.code_files, request, clock) as program,
            surroundings.entered(seed),
            followed(clock),
        ):
            answers = SimpleNamespace(**{part.name: program.answer(part) for part in parts})
            clock.start(seconds)
            yield OwnCode(answers, surroundings.console)
    except BaseException as error:
        if is_stop(error):
            raise
        from fishbook.engine.diagnose.crashes import explain

        raise Crashed(explain(facts_of(error, latest), request, work.checker.code_files).cause) from error


def raised_by_learner(error: BaseException) -> bool:
    """Did it come from their code, and not from the kit's use of what that returned?"""
    return isinstance(error, SyntaxError | OutOfTime) or bool(learner_frames(error.__traceback__))
