"""The verdict on one exercise."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from fishbook.authoring import Cause, Exercise, Message, Words, say
from fishbook.basics.words import Place, quoted, render
from fishbook.engine import Result
from fishbook.report.lines import Colour, Line, width, wrapped

Quote: TypeAlias = Callable[[Place], Message]

NOTES = "Notes, which go beyond the exercise and cost no points:"
HEADINGS: dict[str, tuple[str, Colour]] = {
    "passed": ("PASSED", "green"),
    "failed": ("FAILED", "red"),
    "todo": ("TO DO", "yellow"),
    "missing": ("MISSING", "red"),
}


def place(result: Result) -> Words:
    """Where the answer is."""
    if result.cell is not None:
        return say("{file}, cell {cell}, line {line}", file=result.file or "", cell=result.cell, line=result.line or 1)
    return f"{result.file}:{result.line}" if result.line else result.file or ""


def details(result: Result, place: Callable[[Result], Words] = place, quote: Quote = quoted) -> Iterator[Line]:
    """A front that names places in its own way passes `place` for the answer, and `quote` for a line of code."""
    yield _heading(result, place(result))
    yield from _failures(result, quote)
    if isinstance(result.item, Exercise):
        if result.status == "todo":
            yield from wrapped(inspect.cleandoc(result.item.reference.__doc__ or "").partition("\n")[0], 2)
            yield from wrapped("Read its docstring, then put your code in place of `raise NotImplementedError`.", 2)
        if result.status == "passed" and result.notes:
            yield Line(NOTES, indent=2)
    for note in result.notes:
        yield from wrapped(render(note, quote), 2)


def _heading(result: Result, where: Words) -> Line:
    label, colour = HEADINGS[result.status]
    columns = [f"{label} {result.item.id}", str(where)]
    if result.failures:
        passed = sum(check.passed for check in result.checks)
        columns.append(str(say("{passed} of {total} checks pass", passed=passed, total=len(result.checks))))
    gap = "    " if len("".join(columns)) + 8 <= width() else " "
    return Line(gap.join(filter(None, columns)), colour)


def _failures(result: Result, quote: Quote) -> Iterator[Line]:
    """Checks that fail for one reason are told together, with the first one as the example."""
    for first, *others in result.failures:
        yield Line(first.sentence, indent=2)
        for line in _stacked_if_wide(first.evidence):
            text = render(line, quote)
            if isinstance(line, Message) and "label" in dict(line.values) and len(text) + 4 > width():
                text = " ".join(text.split())  # a row of single numbers fits without its padding
            yield from wrapped(text, 4, hanging=4)
        if first.cause:
            yield from _cause(first.cause, quote)
        for other in others:
            yield Line(say("Also fails: {check}", check=other.sentence), indent=4)
    if printed := next((check.output for check in result.checks if check.output and not check.passed), None):
        yield Line("Your code printed:", indent=2)
        yield from (Line(line, indent=4) for line in str(printed).split("\n"))


def _stacked_if_wide(evidence: Sequence[Words]) -> Sequence[Words]:
    """The expected value goes below the learner's, where the window has no room for them side by side."""
    rows = list(map(_halves, evidence))
    if all(len(str(line)) + 4 <= width() for line, (_, right) in zip(evidence, rows, strict=True) if right):
        return evidence
    return [left for left, _ in rows if left] + [right for _, right in rows if right]


def _halves(line: Words) -> tuple[Words, Words]:
    """A row of the table is two columns, and its right one is again two: a title and a value."""
    if isinstance(line, Message):
        match dict(line.values):
            case {"left": str() | Message() as left, "right": Message() as right} if right.wording == line.wording:
                return left, right
    return line, ""


def _cause(cause: Cause, quote: Quote) -> Iterator[Line]:
    message, *below = cause.lines
    yield from wrapped(render(message, quote), 4, colour="cyan", role="cause")
    for line in below:
        yield Line(render(line, quote), role="cause", indent=6)
