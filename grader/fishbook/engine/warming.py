"""Load ahead of time what checking needs, so that the forks of a process do not each have to."""

from collections.abc import Iterable

from fishbook.authoring import EndToEnd, Item
from fishbook.engine.run.runner import observe


def warm_up(items: Iterable[Item]) -> None:
    for item in items:
        if isinstance(item, EndToEnd):
            item.prepare()
        else:
            observe(item, item.checks[0], 0, lambda exercise: exercise.reference)
