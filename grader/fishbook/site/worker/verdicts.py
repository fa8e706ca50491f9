"""A verdict as blocks for the page. Its words are those of every other front."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from fishbook import report
from fishbook.authoring import Cause, Exercise, counted, say
from fishbook.basics.text import as_text
from fishbook.basics.words import Message, Place, Words
from fishbook.engine import Result, Work
from fishbook.report import failure, notes, onward
from fishbook.report.bugs import Bug, bugs_in
from fishbook.site import blocks
from fishbook.site.blocks import Json
from fishbook.site.worker import neighbours
from fishbook.site.worker.files import SiteFiles

HOW_TO_BEGIN = say("Read what it should do, then put your code in place of `raise NotImplementedError`.")


def shown(result: Result, work: Work, files: SiteFiles) -> Json:
    bugs = bugs_in(result)
    at_fault = [files.part_with(bug.cause.place) for bug in bugs if bug.cause.place]
    points = say("{earned:g} of {points:g} points", earned=result.points, points=result.max_points or 0)
    found = _failure(result, bugs, files) if bugs else _no_failure(result, files)
    return {
        "status": result.status,
        "label": str(report.HEADINGS[result.status][0]),
        "points": str(points) if result.item.assignments and result.max_points else "",
        "blocks": [*_on_neighbours(result, work, files), *found],
        "marks": [place._asdict() for place in at_fault if place],
        "result": result.to_json(),  # as `check --json` gives it, for tests to compare
    }


def _on_neighbours(result: Result, work: Work, files: SiteFiles) -> Iterator[Json]:
    for number, (words, place) in enumerate(neighbours.set_again(result, work, files)):
        if number == 0:
            yield blocks.paragraph(words, "note")
        yield _quoted(place, result.item.id, files)


def _failure(result: Result, bugs: list[Bug], files: SiteFiles) -> Iterator[Json]:
    first, *others = bugs
    yield from _bug(first, result, files)
    if printed := failure.printed(bugs):
        yield blocks.paragraph(say("Your code printed:"), "soft")
        yield blocks.code([printed])
    yield from (blocks.paragraph(note, "note") for note in result.notes)
    if others:
        more = counted(len(others), "There is {count} more problem.", "There are {count} more problems.")
        yield blocks.closed(more, (block for bug in others for block in _bug(bug, result, files)))


def cause_of(cause: Cause, files: SiteFiles, shown_part: str | None = None) -> Iterator[Json]:
    yield blocks.paragraph(cause.message, "cause")
    for line in cause.lines[1:]:
        yield _quoted(line, shown_part, files) if isinstance(line, Place) else blocks.paragraph(line)


def waiting_for(ids: list[str]) -> list[Json]:
    return [blocks.paragraph(say("This runs your own code, once these pass:")), blocks.links(ids)]


def _bug(bug: Bug, result: Result, files: SiteFiles) -> Iterator[Json]:
    yield from cause_of(bug.cause, files, result.item.id)
    yield blocks.paragraph(failure.should_hold(bug), "soft")
    example = bug.example
    if example.above:
        # A terminal lines these up with runs of spaces, for which a phone has no room.
        yield blocks.code((re.sub(r"(?<=\S) {3,}", "  ", str(line)) for line in example.above), is_python=True)
    if example.columns:
        columns = [{"title": str(title), "text": as_text("\n".join(rows))} for title, rows in example.columns]
        yield {"kind": "columns", "columns": columns}


def _quoted(place: Place, shown_part: str | None, files: SiteFiles) -> Json:
    """It leads to its line in the editor. A line of another exercise says whose it is."""
    found = files.part_with(place)
    owner = found.part if found else PurePath(place.file).name
    name = str(place.line) if owner == shown_part or place.cell else f"{owner}:{place.line}"
    return {"kind": "line", "name": name, "text": as_text(place.code.strip()), "at": found and found._asdict()}


def _no_failure(result: Result, files: SiteFiles) -> Iterator[Json]:
    if result.waits_for:
        yield from waiting_for(result.waits_for)
    elif result.status == "todo":
        yield blocks.paragraph(HOW_TO_BEGIN)
    elif result.status == "missing" and isinstance(result.item, Exercise):
        yield from (blocks.paragraph(note) for note in result.notes if not _names_a_file(note))
        yield blocks.paragraph(say("Your answer must start with this line, at the left edge. Reset brings it back."))
        yield blocks.code([neighbours.first_line(result.item, files)], is_python=True)
    elif notes.has_notes(result):
        first, *others = (say("Note (costs no points): {note}", note=note) for note in result.notes)
        yield blocks.paragraph(first, "note")
        if others:
            yield blocks.closed(notes.more(len(others)), (blocks.paragraph(note, "note") for note in others))
    else:
        yield from map(blocks.paragraph, result.notes)
    if not any(item.needs for item in result.item.chapter.all_items):  # or the idea may need that package too
        yield from (blocks.paragraph(line.text, "soft") for line in onward.in_a_notebook(result))
    if result.status == "passed" and len(result.checks) > 1:
        held = (say("Holds: {check}", check=check.sentence) for check in result.checks)
        every = counted(len(result.checks), "See the {count} check", "See all {count} checks")
        yield blocks.closed(every, (blocks.paragraph(words, "soft") for words in held))


def _names_a_file(note: Words) -> bool:
    """Which nobody has seen here."""
    return isinstance(note, Message) and "file" in dict(note.values)
