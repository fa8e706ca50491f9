"""Short fingerprints of the paragraphs and comments that the kit wrote, by which it knows them from a learner's.

A pack keeps those of every English docstring that it has had. A workspace keeps those of the translations that were
written into it, since a catalog may be corrected later. White space does not count, as formatters change it.
"""

import hashlib
import json
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fishbook.authoring import Chapter
from fishbook.basics import language
from fishbook.workspace import paragraphs, stubs
from fishbook.workspace.scanning import Text, texts_in

IN_A_PACK = "docstrings.json"
IN_A_WORKSPACE = ".docstrings.json"
FORMAT = 1
# A line, or its start as far as a place where a sentence may end: a learner's note may follow on the same line.
STRETCH = re.compile(r"\S[^\r\n]*?(?:(?<=。)|(?<![\sA-Za-z0-9])(?=\s)|(?=[ \t]*(?:[\r\n]|\Z)))")


class Span(NamedTuple):
    start: int
    stop: int
    fingerprint: str


@dataclass
class Record:
    """
    editions:      for a definition such as "ch05.Affine.forward", each English docstring that it has had, as the
                   fingerprints of its paragraphs
    translations:  for a translated paragraph or comment, the English that it stands for. All are fingerprints
    replaced:      for a text in a learner's file, those that stood there before and could not be made again
    """

    editions: dict[str, list[str]] = field(default_factory=dict)
    translations: dict[str, list[str]] = field(default_factory=dict)
    replaced: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path) -> "Record":
        """Empty if the file is absent or damaged. Less is then recognized, and more is left as it is."""
        try:
            return cls.of(path.read_bytes())
        except OSError:
            return cls()

    @classmethod
    def of(cls, contents: bytes) -> "Record":
        try:
            data = json.loads(contents)
            return cls(**{name: {key: list(map(str, data[name][key])) for key in data[name]} for name in vars(cls())})
        except (ValueError, LookupError, TypeError, RecursionError):
            return cls()

    def as_text(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self)}, indent=0, sort_keys=True) + "\n"

    def add_stubs(self, chapters: Iterable[Chapter]) -> None:
        """Today's, in the current language."""
        for chapter in chapters:
            with language.speaking(language.ENGLISH):
                english = stubs.stub_text(chapter, [])
            self.add_stub(chapter.id, english, stubs.stub_text(chapter, []))

    def add_stub(self, chapter_id: str, english: str, written: str) -> None:
        """`written` is the same stub as `english`, in any language."""
        for original, text in zip(texts_in(english), texts_in(written), strict=True):
            sources = [fingerprint(passage) for passage in passages_of(original)]
            if original.owner is not None:
                _add(self.editions, f"{chapter_id}.{original.owner}", " ".join(sources))
            for source, passage in zip(sources, passages_of(text), strict=True):
                if fingerprint(passage) != source:
                    _add(self.translations, fingerprint(passage), source)

    def add(self, other: "Record") -> None:
        for mine, theirs in ((self.editions, other.editions), (self.translations, other.translations)):
            for key, values in theirs.items():
                for value in values:
                    _add(mine, key, value)


def passages_of(text: Text) -> list[str]:
    """The paragraphs of a stub's docstring, or the lines of its comment as one. They have no margin and no #."""
    if text.quotes:
        return paragraphs.split(text.body.replace(f"\n{text.margin}", "\n"))
    return [re.sub(r"(?m)^[ \t]*# ?", "", text.body)]


def fingerprint(text: str) -> str:
    return hashlib.blake2b(_without_space(text), digest_size=8).hexdigest()


def spans_in(text: Text, known: Container[str]) -> Iterator[Span]:
    """Each stretch that starts with a line and has a known fingerprint. They may overlap."""
    body = text.body if text.quotes else re.sub(r"(?<![^\r\n])[ \t]*#", lambda mark: " " * len(mark[0]), text.body)
    stretches = list(STRETCH.finditer(body))
    for number, first in enumerate(stretches):
        if number and not re.search(r"[\r\n]", body[stretches[number - 1].end() : first.start()]):
            continue
        so_far = hashlib.blake2b(digest_size=8)
        for stretch in stretches[number : number + 300]:  # more than any paragraph has
            so_far.update(_without_space(stretch[0]))
            if so_far.hexdigest() in known:
                yield Span(first.start(), stretch.end(), so_far.hexdigest())


def _without_space(text: str) -> bytes:
    return "".join(text.split()).encode(errors="replace")


def _add(table: dict[str, list[str]], key: str, value: str) -> None:
    if value not in table.setdefault(key, []):
        table[key].append(value)
