"""Notes on right answers. They cost no points, so a success shows at most one, and counts the rest."""

from collections.abc import Iterator, Sequence

from fishbook.authoring import Exercise, Words, counted, say
from fishbook.basics.words import render
from fishbook.engine import Result
from fishbook.report.lines import Line, wrapped
from fishbook.report.style import Style, place


def has_notes(result: Result) -> bool:
    return result.status == "passed" and isinstance(result.item, Exercise) and bool(result.notes)


def of_one(result: Result, style: Style) -> Iterator[Line]:
    """They stand below the answer's heading."""
    shown = result.notes if style.verbose else result.notes[:1]
    for note in shown:
        yield from wrapped(render(say("Note (costs no points): {note}", note=note), style.quote), 2, hanging=2)
    if left_out := len(result.notes) - len(shown):
        yield _count(more(left_out), result, style, indent=2)


def of_many(results: Sequence[Result], latest: Result | None, style: Style) -> Iterator[Line]:
    """`latest` is the answer that the learner has just written or asked about, if that is known."""
    noted = list(filter(has_notes, results))
    if not noted:
        return
    yield Line()
    total = sum(len(result.notes) for result in noted)
    if style.verbose:
        yield Line(say("Notes, which go beyond the exercise and cost no points:"))
        for result in noted:
            is_one_of_several = sum(other.item is result.item for other in results) > 1
            for note in result.notes:
                words = say("{id}: {note}", id=result.item.id, note=note)
                if is_one_of_several:  # the id alone would not say which answer is meant
                    words = say("{id} ({place}): {note}", id=result.item.id, place=place(result), note=note)
                yield from wrapped(words, 2, hanging=2)
    elif latest and has_notes(latest):
        words = say("Note on {id} (costs no points): {note}", id=latest.item.id, note=latest.notes[0])
        yield from wrapped(words, 0, hanging=2)
        if total > 1:
            yield _count(more(total - 1), latest, style)
    else:
        words = counted(
            total, "There is {count} note, which costs no points.", "There are {count} notes, which cost no points."
        )
        yield _count(words, noted[0], style)


def more(count: int) -> Words:
    return counted(count, "There is {count} more note.", "There are {count} more notes.")


def _count(words: Words, result: Result, style: Style, indent: int = 0) -> Line:
    return Line(say("{left_out}  {how}", left_out=words, how=style.to_see_all(result.item)), None, "command", indent)
