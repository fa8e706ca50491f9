"""Flags for answers that were stopped, and lost points by it."""

from collections.abc import Iterator

from fishbook.basics.words import say
from fishbook.engine import Work
from fishbook.report.stops import AFTER_A_STOP, STOPS
from fishbook.submissions.flags import Flag, ids_of, lost_in, with_mistake


def stops(work: Work) -> Iterator[Flag]:
    for mistake, what_happened in STOPS.items():
        if stopped := [item for item in with_mistake(work, mistake) if work.result(item).status != "passed"]:
            yield Flag(say(what_happened, ids=ids_of(stopped)), lost_in(work, stopped), AFTER_A_STOP)
