"""The page shows one part at a time, but Python runs the whole file. This tells where that would puzzle a learner."""

import re
from collections.abc import Iterator

from fishbook.authoring import Exercise, Words, say
from fishbook.basics.words import Place
from fishbook.engine import Result, Work
from fishbook.site.worker.files import SiteFiles


def set_again(result: Result, work: Work, files: SiteFiles) -> Iterator[tuple[Words, Place]]:
    """Lines of later parts that replace this answer, or that replace what a failing one has set for itself."""
    item = result.item
    source = work.sources[work.chapters.index(item.chapter)]
    own_names: set[str] = set()
    used: set[str] = {item.name}
    for statement in source.statements:
        if statement.is_import:
            continue
        place = source.place(statement.filename, statement.node.lineno)
        if not (found := files.part_with(place)):
            continue
        if found.part == item.id:
            own_names |= statement.sets
            used |= statement.mentions if statement.defines and result.status == "failed" else set()
        elif names := sorted(statement.sets & own_names & used):
            if item.name in names:
                wording = "`{name}` is defined again in {part}. That one is checked, and not this one. Delete it there."
            else:
                wording = (
                    "`{name}` is set again in {part}, and your code here gets that value. A chapter's exercises share "
                    "one file, so move it inside your function, or give it another name."
                )
            name = item.name if item.name in names else names[0]
            yield say(wording, name=name, part=found.part), place


def first_line(exercise: Exercise, files: SiteFiles) -> str:
    """Of its stub."""
    found = re.search(rf"(?ms)^(?:def|class) {exercise.name}\b.*?:$", files.stubs[exercise.id])
    return found[0] if found else exercise.name
