"""An exercise's hints, as a learner reads them. A pack may give an exercise any number of them, or none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fishbook.authoring import Item, Words, say
from fishbook.authoring.exercises import hint_parts
from fishbook.basics.cells import columns_of
from fishbook.basics.words import sentence
from fishbook.engine import Catalog
from fishbook.report.commands import command, short_name
from fishbook.report.lines import Line, wrapped
from fishbook.report.sections import row_with_section


def last_step(item: Item) -> int:
    return max(len(item.hints.hints), 1)  # with no hints, the one step says so


class Hint(NamedTuple):
    title: Words
    words: Words
    code: list[str]  # its comments are translated
    remarks: list[Words]


def hint(item: Item, step: int) -> Hint:
    """Counted from 1."""
    words, code = hint_parts(item.hints.hints[step - 1])
    return Hint(
        say("Hint {step} of {steps}", step=step, steps=last_step(item)),
        sentence(words),
        [f"{line}# {sentence(comment)}" if comment else line for line, comment in code],
        [say("Each ... is a gap for you to fill.")] if any("..." in line for line, _ in code) else [],
    )


def lines(item: Item, step: int) -> Iterator[Line]:
    if not item.hints.hints:
        yield Line(say("There are no hints for {id}.", id=item.id), "yellow")
        return
    shown = hint(item, step)
    yield Line(shown.title, "yellow")
    yield from wrapped(shown.words, 2)
    yield from (Line(line, indent=6) for line in shown.code)
    yield from (Line(remark, indent=2) for remark in shown.remarks)


def nearest_section(item: Item) -> list[Line]:
    """For an item that the book does not have. Its heading has said so, but not what to read."""
    section = item.section
    return wrapped(section.sentence, 2) if section and section.numbers and not section.is_in_book else []


def choices(typed: str, items: Sequence[Item], catalog: Catalog) -> Iterator[Line]:
    """The command for each item that a reader may have meant."""
    yield Line(say("Several exercises match {typed}. Choose one:", typed=typed))
    commands = [command(f"hint {short_name(item, catalog)}") for item in items]
    widest = max(map(columns_of, commands))
    for item, text in zip(items, commands, strict=True):
        yield Line(row_with_section(text, item, widest), role="command", indent=2)
