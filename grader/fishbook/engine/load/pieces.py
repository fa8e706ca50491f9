"""A chapter's file as its top-level statements, each with the comments right above it, and what each answers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from fishbook.authoring import Exercise
from fishbook.engine.load import finding
from fishbook.engine.load.outline import Block, outline
from fishbook.engine.load.parsing import Broken, parse
from fishbook.engine.load.reading import Cell, Unreadable
from fishbook.engine.load.source import Source
from fishbook.engine.load.statement import Statement


class Piece(NamedTuple):
    text: str  # whole lines, with no final newline
    answers: Exercise | None = None
    is_stub: bool = False
    is_definition: bool = False
    sets_a_name: bool = False


class Names(NamedTuple):
    sets: set[str]
    uses: set[str]  # the global ones. Any word of a statement with a syntax error may be one


def names_in(text: str) -> Names:
    names = Names(set(), set())
    with suppress(Unreadable):
        for node in parse(text):
            statement = Statement(node, Cell(None, text), "")
            names.sets.update(statement.sets)
            names.uses.update(re.findall(r"\w+", node.text) if isinstance(node, Broken) else statement.mentions)
    return names


def pieces_of(text: str, exercises: Sequence[Exercise]) -> list[Piece]:
    """Joined by newlines, they are `text` again, whatever it holds."""
    try:
        blocks = outline(text)
    except Unreadable:
        return [Piece(text)]
    lines, start = text.split("\n"), 0
    pieces = []
    for block in blocks:
        if block.stop > start:  # several statements may share a line
            answered = next((exercise for exercise in exercises if _answers(block, exercise)), None)
            gap = max((n for n in range(start, block.start) if not lines[n].strip()), default=start)
            if (comments := "\n".join(lines[start:gap])).strip():  # a blank line sets them apart
                pieces.append(Piece(comments))
                start = gap
            own_lines = "\n".join(lines[start : block.stop])
            pieces.append(Piece(own_lines, answered, block.is_stub, bool(block.defines), bool(block.sets)))
            start = block.stop
    return [*pieces, Piece("\n".join(lines[start:]))] if lines[start:] else pieces


def is_answered_in(source: Source, exercise: Exercise) -> bool:
    """In any way that counts, such as by an import from a module of the learner's."""
    return bool(finding.in_chapter_file(source, exercise)) and not finding.is_given(source, exercise)


def _answers(block: Block, exercise: Exercise) -> bool:
    return finding.is_answer(block.defines, [exercise]) or (block.is_assignment and exercise.name in block.sets)
