"""The verdict on one exercise."""

import inspect
from collections.abc import Iterator

from fishbook.authoring import Exercise, Item, Words, say
from fishbook.basics.words import render, sentence
from fishbook.engine import OwnResult, Result
from fishbook.report import notes, pictures
from fishbook.report.bugs import bugs_in
from fishbook.report.commands import command
from fishbook.report.failure import Block
from fishbook.report.language_tip import beside_first_stub
from fishbook.report.lines import Colour, Line, width, wrapped
from fishbook.report.sections import beside_section
from fishbook.report.style import ADD_VERBOSE, Style

HEADINGS: dict[str, tuple[Words, Colour]] = {
    # Translators: a verdict, as a short label before the name of an exercise.
    "passed": (say("PASSED"), "green"),
    # Translators: a verdict: right for the way that the program uses it, but short of the exercise.
    "narrow": (say("NARROW"), "yellow"),
    # Translators: a verdict: the answer is wrong. Keep it short.
    "failed": (say("FAILED"), "red"),
    # Translators: a verdict: the answer is not written yet. Keep it short.
    "todo": (say("TO DO"), "yellow"),
    # Translators: a verdict: the function or class is not in the file.
    "missing": (say("MISSING"), "red"),
}
NOTHING_TO_WRITE = say(
    "There is nothing to write here. Once the exercises that it uses pass, this check runs your code as a whole:"
)


def details(result: Result, style: Style | None = None, columns: int | None = None) -> Iterator[Line]:
    style = style or Style()
    if bugs := bugs_in(result):
        at_fault = bugs[0].cause.place
        heading = _heading(result, style.name(at_fault) if at_fault else style.answer(result))
        block = Block(bugs, style, style.to_see_all(result.item), pictures.help_lines(result, style))
        yield from block.lines(heading, columns or width())
    else:
        yield _heading(result, style.answer(result))
    if isinstance(result.item, Exercise) and result.status == "todo" and not result.waits_for:
        summary = inspect.cleandoc(result.item.reference.__doc__ or "").partition("\n\n")[0]
        yield from wrapped(sentence(" ".join(summary.split())), 2)
        yield from wrapped(say("Read its docstring, then put your code in place of `raise NotImplementedError`."), 2)
        yield from pictures.help_lines(result, style)
        for tip in beside_first_stub(result):
            yield from wrapped(tip, 2)
    if result.is_optional and result.status == "missing" and result.path and result.path.suffix == ".py":
        wording = "Your file does not have this extra. To add it: {command}"
        yield from wrapped(say(wording, command=command(f"reset {result.item.name}")), 2)
    if notes.has_notes(result):
        yield from notes.of_one(result, style)
    else:
        for note in result.notes:
            yield from wrapped(render(note, style.quote), 2, columns=columns)


def own_details(result: OwnResult, style: Style, columns: int) -> list[Line]:
    """For a reader's layer or network that has failed."""
    bugs = bugs_in(result)
    label, colour = HEADINGS["failed"]
    heading = Line(f"{label} {result.name}    {style.name(bugs[0].cause.place or result.place)}", colour)
    return Block(bugs, style, ADD_VERBOSE).lines(heading, columns)


def _heading(result: Result, where: Words) -> Line:
    label, colour = HEADINGS["todo" if result.is_skipped else result.status]
    text = f"{label} {title(result)}    {where}".rstrip()
    return Line(text if result.status == "passed" else beside_section(text, result.item), colour)


def title(result: Result) -> Words:
    if result.own_name:
        # Translators: {name} is what the reader has called their own function or class.
        return say("{id} (your {name})", id=result.item.id, name=result.own_name)
    return marked_id(result.item) if result.is_optional else result.item.id


def marked_id(item: Item) -> Words:
    # Translators: an extra is an optional exercise, which is worth no points.
    return say("{id} (extra)", id=item.id) if item.is_optional else item.id
