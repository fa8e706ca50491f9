"""Run a learner's answers together in this process, as a picture or a training run does."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import NamedTuple

from fishbook.authoring import Exercise, FishbookError, say
from fishbook.engine.load.script import is_stop
from fishbook.engine.run.inspection import facts_of
from fishbook.engine.run.runner import run_in_full
from fishbook.engine.run.surroundings import Console, Surroundings, guarded
from fishbook.engine.work.work import Work


class OwnCode(NamedTuple):
    answers: SimpleNamespace  # the learner's function or class for each part, by the exercise's name
    console: Console  # its `text` is the start of all that was printed in the block, which is not shown


@contextmanager
def running_own_code(work: Work, parts: Sequence[Exercise], seed: int = 0) -> Iterator[OwnCode]:
    """The block runs under the guard. A crash in it becomes a FishbookError, explained from the learner's own line."""
    latest = max(parts, key=lambda part: part.order)
    request = work.own_code(latest, work.needs(latest, parts))
    surroundings = Surroundings()
    try:
        with (
            guarded(request.folder),
            run_in_full(work.checker.code_files, request) as program,
            surroundings.entered(seed),
        ):
            yield OwnCode(SimpleNamespace(**{part.name: program.answer(part) for part in parts}), surroundings.console)
    except BaseException as error:
        if is_stop(error):
            raise
        from fishbook.engine.diagnose.crashes import explain

        cause = explain(facts_of(error, latest), request, work.checker.code_files).cause
        told = cause.message
        for line in cause.lines[1:]:
            told = say("{above}\n  {line}", above=told, line=line)
        raise FishbookError(told) from error
