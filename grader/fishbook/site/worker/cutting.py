"""Cut a learner's chapter file into parts, and tell their work from what the kit wrote."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from fishbook.authoring import Chapter, Exercise
from fishbook.engine import Piece, pieces_of
from fishbook.site.parts import joined
from fishbook.site.worker.docstrings import Docstrings, code_of, without_space
from fishbook.workspace import cutting, stubs

METHOD = re.compile(r"(?m)^def \w+\(\s*self\b")  # that has slipped out of its class
IMPORT = re.compile(r"(?m)^(?:from [\w.]+ )?import ")


class ChapterText:
    def __init__(self, chapter: Chapter, stub_parts: dict[str, str], docstrings: Docstrings) -> None:
        self._chapter, self._stubs, self._docstrings = chapter, stub_parts, docstrings

    def cut(self, text: str) -> dict[str, str]:
        """The parts that the file has. Of its lines, they lack only blank ones, and those that the site supplies."""
        pieces = self._without_supplied(self._pieces(text))
        top = _length_of_top(pieces)
        groups = {self._chapter.id: pieces[:top]}
        latest, waiting = self._chapter.id, list[Piece]()
        for piece in pieces[top:]:
            waiting.append(piece)
            if piece.answers:
                staying = 0 if latest == self._chapter.id else _length_of_trials(waiting[:-1])
                groups[latest] += waiting[:staying]
                latest = piece.answers.id
                groups.setdefault(latest, []).extend(waiting[staying:])
                waiting = []
        ids = [id for id in self._stubs if id in groups]
        groups[ids[-1]] += waiting  # in the joined file too, it comes after all the answers
        return {id: text for id in ids if (text := _text_of(groups[id]))}

    def is_untouched(self, text: str, id: str) -> bool:
        """Is this part as the kit wrote it, in any language and with any indent?"""
        return self._code(self._pieces(text)) == self._code(self._pieces(self._stubs[id])) and self._is_kits(text)

    def is_unanswered(self, text: str) -> bool:
        return all(piece.is_stub for piece in self._pieces(text) if piece.answers)

    def around(self, work: str, unanswered: str, id: str) -> str:
        """The browser's `work`, with the helpers and trials that stand around a stub in the opened file."""
        known = {code_of(piece.text) for text in (work, self._stubs[id]) for piece in self._pieces(text)}
        above, below = list[Piece](), list[Piece]()
        side = above
        for piece in self._pieces(unanswered):
            if piece.answers:
                side = below
            elif self._code([piece]) and code_of(piece.text) not in known:
                side.append(piece)
        return joined(filter(None, [_text_of(above), work, _text_of(below)])).removesuffix("\n")

    def _pieces(self, text: str) -> list[Piece]:
        return pieces_of(text, self._chapter.exercises)

    def _without_supplied(self, pieces: list[Piece]) -> list[Piece]:
        """The kit's ending, and the given helpers of exercises that the file lacks."""
        present = {self._chapter.id, *(piece.answers.id for piece in pieces if piece.answers)}
        absent = [stub for id, stub in self._stubs.items() if id not in present]
        supplied = {code_of(piece.text) for stub in absent for piece in self._pieces(stub)}
        return [piece for piece in pieces if not (code_of(piece.text) in supplied and self._is_kits(piece.text))]

    def _is_kits(self, text: str) -> bool:
        return self._are_kits(self._pieces(text)) or self._are_kits(self._pieces(self._docstrings.reworded(text)))

    def _code(self, pieces: Iterable[Piece]) -> list[str]:
        """Less what depends on the options of `init`: what it gives, and which stubs it writes."""
        kept = (code_of(piece.text) for piece in pieces if piece.answers or not piece.is_stub)
        return [self._with_plain_imports(code) for code in kept if code and code not in self._given_lines]

    def _are_kits(self, pieces: Iterable[Piece]) -> bool:
        texts = {self._with_plain_imports(without_space(piece.text)) for piece in pieces}
        return texts - {""} <= self._kits_pieces

    def _with_plain_imports(self, code: str) -> str:
        return code.replace(f"from{self._chapter.pack.solutions_package}.", "from")

    @cached_property
    def _given_lines(self) -> set[str]:
        exercises = (item for item in self._chapter.all_items if isinstance(item, Exercise))
        return {without_space(cutting.given_line(self._chapter).format(exercise.name)) for exercise in exercises}

    @cached_property
    def _kits_pieces(self) -> set[str]:
        texts = {joined(self._stubs.values()), stubs.stub_text(self._chapter, self._chapter.pack.chapters)}
        pieces = {without_space(piece.text) for text in texts for piece in self._pieces(text)}
        return {self._with_plain_imports(text) for text in pieces | self._given_lines}


def _length_of_top(pieces: Sequence[Piece]) -> int:
    """It has every import above the first answer, and goes on to the next definition."""
    first_answer = next((n for n, piece in enumerate(pieces) if piece.answers), len(pieces))
    imports = [n for n, piece in enumerate(pieces[:first_answer]) if IMPORT.search(piece.text)]
    after = range(imports[-1] + 1 if imports else 0, first_answer)
    return next((n for n in after if pieces[n].is_definition), first_answer)


def _length_of_trials(pieces: Sequence[Piece]) -> int:
    """How many of those between two answers stay with the first, as `print(sigmoid(0))` does. A helper does not."""
    length = 0
    for count, piece in enumerate(pieces, start=1):
        if (code_of(piece.text) and not piece.sets_a_name) or METHOD.search(piece.text):
            length = count
        elif piece.is_definition:
            break
    return length


def _text_of(pieces: Iterable[Piece]) -> str:
    lines = "\n".join(piece.text for piece in pieces).split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""
