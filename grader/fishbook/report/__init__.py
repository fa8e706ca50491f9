"""What a learner reads: one thing to do next, and no traceback. Each front shows these lines in its own way."""

import inspect
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

from fishbook.basics import invocation
from fishbook.engine import catalog
from fishbook.authoring import Exercise
from fishbook.engine.results import CheckResult, Result
from fishbook.basics.text import as_text

Colour = Literal["green", "red", "yellow", "cyan"] | None

WIDEST = 100
FULL = "With --full, each mnist item trains for up to a few minutes."
NOTES = "Notes, which go beyond the exercise and cost no points:"
HEADINGS: dict[str, tuple[str, Colour]] = {
    "passed": ("PASSED", "green"),
    "failed": ("FAILED", "red"),
    "todo": ("TO DO", "yellow"),
    "missing": ("MISSING", "red"),
}


class _Line(NamedTuple):
    text: str
    colour: Colour


class Line(_Line):
    """Safe to print, whatever a user's code, output or file name has put in it."""

    def __new__(cls, text: str = "", colour: Colour = None) -> Self:
        return super().__new__(cls, as_text(text), colour)


def width() -> int:
    return max(20, min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST))


def command(arguments: str) -> str:
    """What to type."""
    return f"{invocation.program()} {arguments}"


def course_work(results: Sequence[Result], unchecked: Sequence[Exercise] = ()) -> Iterator[Line]:
    """The report on a workspace. `unchecked` are its exercises that have no result."""
    chapters = dict.fromkeys(result.item.chapter for result in results)
    gaps = Counter(exercise.chapter for exercise in unchecked)
    for chapter, line in zip(chapters, progress(results), strict=True):
        yield Line(f"{line.text}, {gaps[chapter]} not checked") if gaps[chapter] else line
    upcoming = next((result for result in results if result.status != "passed"), None)
    is_failing = any(result.status in ("failed", "missing") for result in results)  # then notes would only distract
    yield from _notes([result for result in results if result.item.parts or not is_failing], most=2)
    yield from _failures([result for result in results if result.status in ("failed", "missing") or result is upcoming])
    yield Line()
    if unchecked:
        names = list(dict.fromkeys(e.id if e.chapter in chapters else e.chapter.id for e in unchecked))
        more = ", ..." if len(names) > 5 else ""
        yield Line(f"Not checked ({len(unchecked)}): {', '.join(names[:5])}{more}", "yellow")
    if upcoming:
        name = short_name(upcoming.exercise)
        yield Line(f"{tally(results)}  Next: {upcoming.exercise.id}  ({command(f'hint {name}')})", "yellow")
    elif unchecked:
        yield Line(tally(results))
    else:
        yield Line(f"{tally(results)}  Well done!", "green")


def own_files(results: Sequence[Result]) -> Iterator[Line]:
    """The report on any other files."""
    for result in results:
        if result.status == "passed":
            yield Line(f"PASSED {result.item.id}    {place(result)}", "green")
    yield from _notes(results)
    yield from _failures([result for result in results if result.status != "passed"])
    yield Line()
    yield Line(tally(results), "green" if all(result.status == "passed" for result in results) else "yellow")


def progress(results: Sequence[Result]) -> Iterator[Line]:
    totals = Counter(result.item.chapter for result in results)
    passed = Counter(result.item.chapter for result in results if result.status == "passed")
    for chapter, total in totals.items():
        colour: Colour = "green" if passed[chapter] == total else None
        yield Line(f"{chapter.id} {chapter.title:<20}{passed[chapter]:>2}/{total}", colour)


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result.status for result in results)
    missing = f", {counts['missing']} missing" * bool(counts["missing"])
    return f"{counts['passed']} passed, {counts['failed']} failed{missing}, {counts['todo']} to do."


def details(result: Result) -> Iterator[Line]:
    """The verdict on one exercise."""
    exercise = result.item
    label, colour = HEADINGS[result.status]
    failed = [check for check in result.checks if not check.passed]
    score = f"{len(result.checks) - len(failed)} of {len(result.checks)} checks pass" if failed else ""
    parts = [f"{label} {exercise.id}", place(result), score]
    yield Line(("    " if len("".join(parts)) + 8 <= width() else " ").join(filter(None, parts)), colour)
    yield from _failed_checks(failed)
    if result.status == "todo" and not exercise.parts:
        yield from _paragraph(inspect.cleandoc(exercise.reference.__doc__).partition("\n")[0], 2)
        yield from _paragraph("Read its docstring, then put your code in place of `raise NotImplementedError`.", 2)
    if result.status == "passed" and result.notes and not exercise.parts:
        yield Line(f"  {NOTES}")
    for note in result.notes:
        yield from _paragraph(note, 2)


def place(result: Result) -> str:
    if result.cell is not None:
        return f"{result.file}, cell {result.cell}, line {result.line}"
    return f"{result.file}:{result.line}" if result.line else result.file or ""


def short_name(exercise: Exercise) -> str:
    """The bare name, where that is enough."""
    namesakes = [other for other in catalog.exercises() if exercise.name in other.names]
    return exercise.name if len(namesakes) == 1 else exercise.id


def _failures(results: Sequence[Result]) -> Iterator[Line]:
    unreadable = set()
    for result in results:
        is_unreadable = any(check.mistake == "unreadable-file" for check in result.checks)
        if result.path not in unreadable:  # once is enough for a whole file
            yield Line()
            yield from details(result)
        unreadable |= {result.path} if is_unreadable else set()


def _failed_checks(checks: Sequence[CheckResult]) -> Iterator[Line]:
    """Checks that fail for one reason are told together, with the first one as the example."""
    by_cause: dict[str, list[CheckResult]] = {}
    for check in checks:
        by_cause.setdefault(check.message.partition("\n")[0], []).append(check)
    for first, *others in by_cause.values():
        yield Line(f"  {first.name}")
        for line in first.evidence:
            yield from map(Line, textwrap.wrap(line, width(), initial_indent=" " * 4, subsequent_indent=" " * 8))
        yield from _paragraph(first.message, 4, "cyan")
        yield from (Line(f"    Also fails: {other.name}") for other in others)
    if printed := next((check.output for check in checks if check.output), None):
        yield Line("  Your code printed:")
        yield from (Line(f"    {line}") for line in printed.split("\n"))


def _notes(results: Sequence[Result], most: int | None = None) -> Iterator[Line]:
    """What passing answers have to say. With `most`, only of that many exercises: the latest."""
    passed = [result for result in results if result.status == "passed" and result.notes]
    summaries, noted = ([result for result in passed if bool(result.item.parts) == kind] for kind in (True, False))
    if summaries:
        yield Line()
        yield from (Line(f"{result.item.id}: {result.notes[0]}", "green") for result in summaries)
    if noted:
        shown = noted[-most:] if most else noted
        yield Line()
        yield Line(NOTES)
        for text in (f"{result.item.id}: {note}" for result in shown for note in result.notes):
            yield from map(Line, textwrap.wrap(text, width(), initial_indent="  ", subsequent_indent="    "))
        if earlier := noted[: -len(shown)]:
            yield Line(f"  Earlier ones have notes too: {command(f'check --only {earlier[-1].exercise.id}')}")


def _paragraph(text: str, indent: int, colour: Colour = None) -> Iterator[Line]:
    sentence, *quotes = text.split("\n")
    yield from (Line(" " * indent + line, colour) for line in textwrap.wrap(sentence, width() - indent))
    yield from (Line(" " * (indent + 2) + quote) for quote in quotes)
