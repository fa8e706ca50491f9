"""The report on many exercises: how far the learner is, what fails, and what comes next."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from fishbook.authoring import Chapter, EndToEnd, Exercise, Item, Words, listed, say
from fishbook.engine import Catalog, Result
from fishbook.report.commands import command, short_name
from fishbook.report.lines import Line, wrapped
from fishbook.report.verdict import NOTES, details, place

ALL_PASS = Line("Every exercise passes. Well done!", "green")
MOST_NAMED = 5  # of what was not checked


def course_work(results: Sequence[Result], catalog: Catalog, unchecked: Sequence[Item] = ()) -> Iterator[Line]:
    """The report on a workspace. `unchecked` are its items that have no result."""
    upcoming = next((result for result in results if result.status != "passed"), None)
    failing = [result for result in results if result.status in ("failed", "missing")]
    yield from progress(results, unchecked=unchecked)
    yield from _summaries(results)
    if not failing:  # or notes would only distract
        yield from _notes(results, most=2)
    yield from _verdicts([result for result in results if result.status in ("failed", "missing") or result is upcoming])
    yield Line()
    if unchecked:
        yield Line(_not_checked(unchecked, {result.item.chapter for result in results}), "yellow")
    if upcoming:
        hint = command(f"hint {short_name(upcoming.item, catalog)}")
        words = say("{tally}  Next: {id}  ({hint})", tally=tally(results), id=upcoming.item.id, hint=hint)
        yield Line(words, "yellow", "command")
    elif unchecked:
        yield Line(tally(results))
    else:
        yield Line(say("{tally}  Well done!", tally=tally(results)), "green")


def own_files(results: Sequence[Result]) -> Iterator[Line]:
    """The report on any other files."""
    unfinished = [result for result in results if result.status != "passed"]
    for result in results:
        if result.status == "passed":
            yield Line(say("PASSED {id}    {place}", id=result.item.id, place=place(result)), "green")
    yield from _notes(results)
    yield from _verdicts(unfinished)
    yield Line()
    yield Line(tally(results), "yellow" if unfinished else "green")


def progress(
    results: Sequence[Result], busy: Collection[Chapter] = (), unchecked: Sequence[Item] = ()
) -> Iterator[Line]:
    """A line for each chapter. Those in `busy` are still being checked, so they have no count yet."""
    totals = Counter(result.item.chapter for result in results)
    passed = Counter(result.item.chapter for result in results if result.status == "passed")
    gaps = Counter(item.chapter for item in unchecked)
    id_width = max((len(chapter.id) for chapter in totals), default=0)
    for chapter, total in totals.items():
        name = f"{chapter.id:<{id_width}} {chapter.title:<20}"
        row = f"{name}{passed[chapter]:>2}/{total}"
        if chapter in busy:
            yield Line(f"{name} ...")
        elif gaps[chapter]:
            yield Line(say("{progress}, {count} not checked", progress=row, count=gaps[chapter]))
        else:
            yield Line(row, "green" if passed[chapter] == total else None)


def tally(results: Sequence[Result]) -> Words:
    counts = Counter(result.status for result in results)
    numbers = {"passed": counts["passed"], "failed": counts["failed"], "todo": counts["todo"]}
    if counts["missing"]:
        return say(
            "{passed} passed, {failed} failed, {missing} missing, {todo} to do.", missing=counts["missing"], **numbers
        )
    return say("{passed} passed, {failed} failed, {todo} to do.", **numbers)


def _not_checked(unchecked: Sequence[Item], begun: set[Chapter]) -> Words:
    """A chapter of which nothing was checked is named as a whole."""
    names = list(dict.fromkeys(item.id if item.chapter in begun else item.chapter.id for item in unchecked))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED:] = ["..."]
    return say("Not checked ({count}): {names}", count=len(unchecked), names=listed(names))


def _verdicts(results: Sequence[Result]) -> Iterator[Line]:
    unreadable = set()
    for result in results:
        if result.path not in unreadable:  # once is enough for a whole file
            yield Line()
            yield from details(result)
        if any(check.mistake == "unreadable-file" for check in result.checks):
            unreadable.add(result.path)


def _summaries(results: Sequence[Result]) -> Iterator[Line]:
    """What the end-to-end items that pass have achieved."""
    if achieved := _with_notes(results, EndToEnd):
        yield Line()
        yield from (Line(_noted(result, result.notes[0]), "green") for result in achieved)


def _notes(results: Sequence[Result], most: int | None = None) -> Iterator[Line]:
    """What passing answers have to say. With `most`, only of that many exercises: the latest."""
    noted = _with_notes(results, Exercise)
    if not noted:
        return
    shown = noted[-most:] if most else noted
    answers = Counter(result.item for result in results)
    yield Line()
    yield Line(NOTES)
    for result in shown:
        for note in result.notes:
            words = _noted(result, note)
            if answers[result.item] > 1:  # the id alone would not say which answer is meant
                words = say("{id} ({place}): {note}", id=result.item.id, place=place(result), note=note)
            yield from wrapped(words, 2, hanging=2)
    if earlier := noted[: -len(shown)]:
        check = command(f"check --only {earlier[-1].item.id}")
        yield Line(say("Earlier ones have notes too: {command}", command=check), role="command", indent=2)


def _with_notes(results: Sequence[Result], kind: type[Item]) -> list[Result]:
    return [
        result for result in results if result.status == "passed" and result.notes and isinstance(result.item, kind)
    ]


def _noted(result: Result, note: Words) -> Words:
    return say("{id}: {note}", id=result.item.id, note=note)
