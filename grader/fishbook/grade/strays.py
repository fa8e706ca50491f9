"""Answers that are in a student's files, but did not count: misnamed, misplaced, or in text that is not Python."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from fishbook.grade.flags import Flag
from fishbook.submissions.names import letters, some
from fishbook.engine import catalog, finding
from fishbook.authoring import Exercise
from fishbook.engine.load.files import chapter_id_of
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Definition, Source
from fishbook.engine.work import Work

MOST_LISTED = 10
MOST_STRANGERS = 1000  # definitions whose names are compared with the exercises'
MOST_TRIED = 3  # of those, for one exercise

_DEFINED = re.compile(r"\b(?:def|class) +(\w+)")
_OWN_DEFINITION = re.compile(r"(@.*\n)*\s*(def|class)\b")
_MERGE_MARKER = re.compile(rb'(?m)^(?: *")?(?:<{7}|>{7}) ')  # a notebook has its lines in quotes


def lost_in(work: Work, exercises: Sequence[Exercise]) -> dict[str, float]:
    """What these exercises fell short by, with the end-to-end items that wait for nothing else."""
    lost = {e.id: e.points - work.result(e).points for e in exercises if work.result(e).status != "passed"}
    waiting = [result for result in work.results() if result.waits_for and lost.keys() >= set(result.waits_for)]
    return lost | {result.item.id: result.item.points for result in waiting}


class Strays:
    def __init__(self, work: Work, files: Mapping[str, bytes]) -> None:
        self._work = work
        self._files = {
            work.checker.code_files.source(path): files[name] for path, name in zip(work.paths, files, strict=True)
        }
        self._short = [result.item for result in work.results() if result.status != "passed"]
        self._unanswered = [e for e in self._short if not e.parts and not work.result(e).checks]

    def flags(self) -> list[Flag]:
        return [*self._unreadable(), *self._merged(), *self._unparsed(), *self._misplaced(), *self._misnamed()]

    def _unreadable(self) -> Iterator[Flag]:
        for source in [source for source in self._files if source.problem][:MOST_LISTED]:
            chapter_id = chapter_id_of(source.path, self._work.checker.code_files) or source.path.name[:4]
            text = self._files[source].replace(b"\0", b"").decode("ascii", "replace")
            # Where no definition can be made out at all, the file may hold anything.
            held = _defined_in(text, self._short) if _DEFINED.search(text) else self._unanswered
            held += [exercise for exercise in self._short if exercise.chapter.id == chapter_id]
            if lost := lost_in(self._work, held):
                yield Flag(where_unreadable(source), lost, "Ask for the file again.")

    def _merged(self) -> Iterator[Flag]:
        for source, data in self._files.items():
            if not source.problem and _MERGE_MARKER.search(data):
                held = _defined_in("\n".join(cell.text for cell in source.cells.values()), self._short)
                if lost := lost_in(self._work, held):
                    finding = f"{source.path.as_posix()} has the markers of an unfinished merge (<<<<<<<)."
                    yield Flag(finding, lost, "Ask which side was meant, keep that, and grade again.")

    def _unparsed(self) -> Iterator[Flag]:
        """An answer with a syntax error of its own is graded as such. These lie inside some other broken lines."""
        for source, data in self._files.items():
            broken = [s.node for s in source.statements if isinstance(s.node, Broken)]
            at_risk = [e for e in self._short if e in self._unanswered or self._work.result(e).path == source.path]
            hidden = [
                e for node in broken if not _OWN_DEFINITION.match(node.text) for e in _defined_in(node.text, at_risk)
            ]
            if hidden and not _MERGE_MARKER.search(data):
                ids = some([exercise.id for exercise in dict.fromkeys(hidden)], MOST_LISTED)
                finding = f"In {source.path.as_posix()}, Python cannot read the lines around {ids}."
                yield Flag(finding, lost_in(self._work, hidden), "Mend those lines, and grade again.")

    def _misplaced(self) -> Iterator[Flag]:
        for source in self._files if self._unanswered else []:
            chapter_id = chapter_id_of(source.path, self._work.checker.code_files)
            for found, (exercise, *namesakes) in finding.in_any_file(source) if chapter_id else []:
                is_at_home = any(e.chapter.id == chapter_id for e in (exercise, *namesakes))
                if exercise in self._unanswered and not is_at_home and not found.statement.is_stub:
                    what = f"{exercise.id} is in {source.path.as_posix()}, another chapter's file, and was not counted."
                    yield Flag(what, lost_in(self._work, [exercise]), "Move it, and grade again.")

    def _misnamed(self) -> Iterator[Flag]:
        """A name that is alike proves little, so the definition is also tried as the answer."""
        taken = {catalog.spelling(name) for exercise in catalog.exercises() for name in exercise.names}
        defined = (definition for source in self._files for definition in source.definitions.values())
        strangers = [d for d in defined if catalog.spelling(d.name) not in taken and not d.statement.is_stub]
        for exercise in self._unanswered:
            likeness = {d: _likeness(d, exercise) for d in strangers[:MOST_STRANGERS]}
            alike = sorted(filter(likeness.get, likeness), key=lambda definition: -likeness[definition])
            for definition in alike[:MOST_TRIED]:
                if (result := self._work.checker.mark(exercise, definition)).share >= 0.5:
                    what = f"{definition.source.path.as_posix()} defines {definition.name}. Was {exercise.id} meant?"
                    lost = lost_in(self._work, [exercise]) if result.share == 1 else {exercise.id: result.points}
                    yield Flag(what, lost, f"If so, rename it {exercise.name}, and grade again.")
                    break


def where_unreadable(source: Source) -> str:
    return f"{source.path.as_posix().removesuffix(source.path.name)}{source.problem}"


def _defined_in(text: str, among: Sequence[Exercise]) -> list[Exercise]:
    names = set(map(catalog.spelling, _DEFINED.findall(text)))
    return [e for e in among if not e.parts and not names.isdisjoint(map(catalog.spelling, e.names))]


def _likeness(definition: Definition, exercise: Exercise) -> float:
    """From 0 to 1. It is 0 unless one name holds the other, as `ReLULayer` holds `Relu`, or is nearly the same."""
    if definition.is_class != exercise.is_class:
        return 0
    ours, theirs = letters(exercise.name), letters(definition.name)
    matcher = SequenceMatcher(None, ours, theirs)
    holds = ours in theirs or (len(theirs) > 2 and theirs in ours)
    if holds or (matcher.quick_ratio() >= 0.7 and matcher.ratio() >= 0.7):
        return matcher.ratio()
    return 0
