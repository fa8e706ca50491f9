"""Put the kit's own paragraphs and comments in a learner's file into the current language, and touch nothing else.

A paragraph is known by its fingerprint, not by its place, so its definition may have been renamed, moved or copied.
"""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from fishbook.authoring import Chapter
from fishbook.basics import language
from fishbook.workspace import stubs
from fishbook.workspace.fingerprints import Record, Span, fingerprint, passages_of, spans_in
from fishbook.workspace.scanning import LINE_END, Text, fits_between, texts_in


class Wanted(NamedTuple):
    """One of today's docstrings or comments."""

    sources: list[str]  # the fingerprints of its English paragraphs
    text: Text  # in the current language


class Change(NamedTuple):
    body: str
    was_english: bool = False
    is_learners: bool = False  # some of it stays in its language, since the learner has rewritten that


class Reworded(NamedTuple):
    source: str
    left: list[str]  # the definitions whose docstrings are the learner's, wholly or partly. "" is the module
    replaced: dict[str, list[str]]  # for the record


class Rewording:
    def __init__(self, chapters: Sequence[Chapter], record: Record, keeps_old_english: bool = True) -> None:
        """`record` is the workspace's. The text of today's `chapters` is known as well, in every language."""
        self._record = record
        self._keeps_old_english = keeps_old_english and language.current() == language.ENGLISH
        self._docstrings: dict[str, Wanted] = {}
        self._comments: dict[str, Wanted] = {}
        self._plain: set[tuple[str, str]] = set()  # the margin and body of each text that the kit can write again
        self._known = Record()
        for chapter in chapters:
            self._learn(chapter)
        self._known.add(record)
        self._editions = [(key, one.split()) for key, every in self._known.editions.items() for one in every]
        english = {source for _, edition in self._editions for source in edition} | set(self._comments)
        self._sources = {source: [source] for source in english}
        for translation, sources in self._known.translations.items():
            self._sources.setdefault(translation, []).extend(sources)

    def _learn(self, chapter: Chapter) -> None:
        in_each = {}
        for code in language.NAMES:
            with language.speaking(code):
                in_each[code] = stubs.stub_text(chapter, [])
            self._known.add_stub(chapter.id, in_each[language.ENGLISH], in_each[code])
            self._plain |= {(text.margin, text.body) for text in texts_in(in_each[code])}
        english, current = in_each[language.ENGLISH], in_each[language.current()]
        for original, text in zip(texts_in(english), texts_in(current), strict=True):
            wanted = Wanted([fingerprint(passage) for passage in passages_of(original)], text)
            if not text.quotes:
                self._comments[wanted.sources[0]] = wanted
            elif text.owner is not None:
                self._docstrings[f"{chapter.id}.{text.owner}"] = wanted

    def of_file(self, source: str, chapter: Chapter, usual_newline: str) -> Reworded:
        pieces, left, replaced = [], [], {}
        before, after = Counter[str](), Counter[str]()
        position = 0
        for text in texts_in(source):
            newline = next(iter(re.findall(LINE_END, text.body)), usual_newline)
            change = self._change(text, chapter, newline)
            history = [*self._record.replaced.get(_place(chapter, text.body, before), []), text.body]
            # What stood here in this language comes back as it was, unless the catalog has been corrected since.
            fitting = (old for old in history if self._will_do(text._replace(body=old), change, chapter, newline))
            body = next(fitting, change.body)
            if not text.quotes or fits_between(text.quotes, body):
                pieces += [source[position : text.start], body]
                position = text.stop
            else:
                body, change = text.body, change._replace(is_learners=True)
            if (text.margin, text.body.replace(newline, "\n")) in self._plain and text.body == _with(
                newline, text.body
            ):
                history.pop()
            place = _place(chapter, body, after)
            if history := [old for old in history if old != body]:
                replaced[place] = history
            if change.is_learners and text.owner is not None:
                left.append(text.owner)
        return Reworded("".join([*pieces, source[position:]]), left, replaced)

    def _will_do(self, old: Text, change: Change, chapter: Chapter, newline: str) -> bool:
        if fingerprint(old.body) == fingerprint(change.body):
            return True
        return self._keeps_old_english and self._change(old, chapter, newline).was_english

    def _change(self, text: Text, chapter: Chapter, newline: str) -> Change:
        spans = sorted(spans_in(text, self._sources), key=lambda span: span.start - span.stop)
        if text.quotes:
            return self._docstring(text, spans, chapter, newline)
        edits: dict[Span, str] = {}
        was_english = True
        for span in spans:
            source = next((source for source in self._sources[span.fingerprint] if source in self._comments), None)
            if source and not any(_overlap(span, other) for other in edits):
                (comment,) = passages_of(self._comments[source].text)
                edits[span] = comment.replace("\n", f"{newline}{text.margin}# ")
                was_english = was_english and span.fingerprint == source
        return Change(_spliced(text.body, edits), was_english)

    def _docstring(self, text: Text, spans: list[Span], chapter: Chapter, newline: str) -> Change:
        own_key = f"{chapter.id}.{text.owner}"
        present = {source for span in spans for source in self._sources[span.fingerprint]}
        editions = [(key, old) for key, old in self._editions if key in self._docstrings and present & set(old)]
        if not editions or all(text.body.startswith(">>>", span.start) for span in spans):
            return Change(text.body, is_learners=own_key in self._docstrings)

        def likeness(edition: tuple[str, list[str]]) -> tuple[int, ...]:
            key, old = edition
            return len(present & set(old)), key == own_key, -len(old), key.partition(".")[2] == text.owner

        key, old = max(editions, key=likeness)
        wanted = self._docstrings[key]
        edits: dict[Span, str] = {}
        was_english, lacks_some = True, False
        for source, successors in zip(old, _successors(old, wanted), strict=True):
            free = (span for span in spans if not any(_overlap(span, other) for other in edits))
            if span := next((span for span in free if source in self._sources[span.fingerprint]), None):
                edits[span] = _with(newline, "\n\n".join(successors).lstrip(), text.margin)
                was_english = was_english and span.fingerprint == source
            elif not successors or not successors[0].startswith(">>>"):  # a doctest has no language
                lacks_some = True
        body = _spliced(text.body, edits)
        if fingerprint(body) == fingerprint(wanted.text.body):  # with nothing of the learner's, it is as in a stub
            plain = wanted.text.body.replace(f"\n{wanted.text.margin}", "\n")
            body = _with(newline, plain, text.margin) + (text.margin if plain.endswith("\n") else "")
        has_more = bool(_spliced(text.body, dict.fromkeys(edits, "")).strip())
        return Change(body, was_english, lacks_some and has_more)


def _successors(old: list[str], wanted: Wanted) -> list[list[str]]:
    """For each paragraph of an earlier edition, those of today's that take its place."""
    new = passages_of(wanted.text)
    successors: list[list[str]] = [[] for _ in old]
    for _, start, stop, new_start, new_stop in SequenceMatcher(None, old, wanted.sources).get_opcodes():
        for number, paragraph in enumerate(new[new_start:new_stop], start=start):
            successors[max(min(number, stop - 1), 0)].append(paragraph)
    return successors


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.stop and other.start < one.stop


def _spliced(body: str, edits: dict[Span, str]) -> str:
    """A paragraph that already has its new words keeps its layout."""
    for span, new in sorted(edits.items(), reverse=True):
        if fingerprint(new) != span.fingerprint:
            body = body[: span.start] + new + body[span.stop :]
    return body


def _with(newline: str, text: str, margin: str = "") -> str:
    """With this line end, and the margin before each line but the first."""
    first, *others = re.split(LINE_END, text)
    return newline.join([first, *(margin + line if line else "" for line in others)])


def _place(chapter: Chapter, body: str, seen: Counter[str]) -> str:
    """A name for a text that still holds when the code around it changes. `seen` tells copies apart."""
    exact = fingerprint(body.encode(errors="replace").hex())
    seen[exact] += 1
    return f"{chapter.id} {exact} {seen[exact]}"
