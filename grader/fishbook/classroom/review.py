"""What the points do not say: why a file earned nothing, and which of two versions counted."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from fishbook.classroom.intake import Submission
from fishbook.classroom.intake.names import some
from fishbook.engine import catalog, finding
from fishbook.engine.exercise import Exercise
from fishbook.engine.load import reading
from fishbook.engine.load.library import chapter_id_of
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Definition, Source
from fishbook.engine.work import Work

RULE = "For each exercise, the version with the most points counts."
MOST_CODE = 5 * reading.MEGABYTE  # parsed, code takes about a hundred times its size
MOST_LISTED = 10

CRASHED = "python-crashed"
STOPS = {
    CRASHED: "Python crashed",
    "calls-exit": "The code ended Python",
    "endless-loop": "The code ran out of time",
    "too-slow": "The code ran out of time",
    "out-of-memory": "The code ran out of memory",
}


def within_limit(submission: Submission) -> Submission:
    """Leave out the largest files if there is too much code. A notebook's outputs do not count."""
    if sum(map(len, submission.files.values())) <= MOST_CODE:
        return submission
    sizes = dict.fromkeys(submission.files, 0)
    for name, data in submission.files.items():
        with suppress(reading.Unreadable):
            sizes[name] = sum(len(cell.text) for cell in reading.read(name, data).cells)
    total = 0
    refused = [
        name for name in sorted(sizes, key=lambda name: sizes[name]) if (total := total + sizes[name]) > MOST_CODE
    ]
    files = {name: data for name, data in submission.files.items() if name not in refused}
    flag = f"Not read (past the limit of {MOST_CODE // reading.MEGABYTE} MB of code): {some(refused, MOST_LISTED)}."
    return Submission(files, submission.flags + [flag] * bool(refused), submission.remarks)


def stopped_by(work: Work, mistake: str) -> list[str]:
    """The exercises in which the code was stopped in this way, in any of their versions."""
    marked = [result for e in work.exercises for result, _ in work.versions(e)[1:]] + work.results()
    hit = {result.exercise for result in marked if any(check.mistake == mistake for check in result.checks)}
    return [exercise.id for exercise in work.exercises if exercise in hit]


class Review:
    def __init__(self, submission: Submission, work: Work) -> None:
        self._work = work
        self._sources = [work.marker.library.source(path) for path in work.files]
        self._answers = {source: self._answers_in(source) for source in self._sources}
        self.other_chapters = {
            candidates[0].chapter.id
            for answers in self._answers.values()
            for definition, candidates in answers
            if not definition.statement.is_stub and set(candidates).isdisjoint(work.exercises)
        }
        self.flags = [*submission.flags, *self._unreadable(), *self._unrecognised(), *self._misplaced(), *self._stops()]
        if not self.flags and not any(result.checks for result in work.results()):
            self.flags.append(self._why_nothing())
        self.remarks = [*self._versions(), *self._chapters(), *submission.remarks]

    def _answers_in(self, source: Source) -> list[tuple[Definition, list[Exercise]]]:
        if chapter_id := chapter_id_of(source.path, self._work.marker.library):
            exercises = [exercise for exercise in catalog.chapter(chapter_id).exercises if not exercise.parts]
            return [(found, [e]) for e in exercises for found in finding.in_chapter_file(source, e)]
        return finding.in_any_file(source)

    def _unreadable(self) -> Iterator[str]:
        unreadable = [source for source in self._sources if source.problem]
        for source in unreadable[:MOST_LISTED]:
            yield f"{source.path.as_posix().removesuffix(source.path.name)}{source.problem}"
        if rest := [source.path.as_posix() for source in unreadable[MOST_LISTED:]]:
            yield f"These cannot be read either: {some(rest, MOST_LISTED)}."

    def _unrecognised(self) -> Iterator[str]:
        """A module that another file imports needs no exercise of its own."""
        idle = [source for source in self._sources if source.statements and not self._answers[source]]
        imported = {name for source in self._sources if idle for name in _imported_by(source)}
        if names := [_with_syntax_error(source) for source in idle if source.path.stem not in imported]:
            yield f"Code, but no function or class with an exercise's name, in: {some(names, MOST_LISTED)}."

    def _misplaced(self) -> Iterator[str]:
        """Answers that may be there, but under another name or in a place where they do not count."""
        results = {r.exercise: r for r in self._work.results() if not r.checks and not r.exercise.parts}
        hints: dict[Exercise, str] = {}
        for source in self._sources if results else []:
            for exercise, near in finding.near_misses(source, list(results)):
                if not near.statement.is_stub:
                    hints[exercise] = f"{source.path.as_posix()} defines {near.name}. Was {exercise.id} meant?"
            counted = [definition for definition, _ in self._answers[source]]
            for found, (exercise, *_) in finding.in_any_file(source):
                if exercise in results and found not in counted and not found.statement.is_stub:
                    where = source.path.as_posix()
                    hints[exercise] = f"{exercise.id} is in {where}, another chapter's file, and was not counted."
        yield from (hints[exercise] for exercise in results if exercise in hints)
        if lost := [e.id for e, r in results.items() if r.status == "missing" and r.path and e not in hints]:
            yield f"Not found in their chapter's file: {some(lost, MOST_LISTED)}."

    def _stops(self) -> Iterator[str]:
        for mistake, words in STOPS.items():
            if ids := stopped_by(self._work, mistake):
                yield f"{words} in {some(ids, MOST_LISTED)}."

    def _why_nothing(self) -> str:
        if self.other_chapters:
            return f"Nothing to grade: all the answers are for {', '.join(sorted(self.other_chapters))}."
        if any(self._answers.values()):
            return "Nothing to grade: every stub is untouched. Was the wrong copy sent?"
        return "Nothing to grade: the files hold no code."

    def _versions(self) -> Iterator[str]:
        if ids := [exercise.id for exercise in self._work.exercises if len(self._work.versions(exercise)) > 1]:
            yield f"More than one version of {some(ids, 5)}. {RULE}"

    def _chapters(self) -> Iterator[str]:
        sent = {result.exercise.chapter for result in self._work.results() if result.path}
        if absent := [chapter.id for chapter in self._work.chapters if chapter not in sent]:
            yield f"No work was found for {', '.join(absent)}."
        if self.other_chapters:
            yield f"Work for {', '.join(sorted(self.other_chapters))} was not part of this grading."


def _imported_by(source: Source) -> Iterator[str]:
    for statement in source.statements:
        if isinstance(node := statement.node, ast.Import | ast.ImportFrom):
            for dotted in (getattr(node, "module", None) or "", node.names[0].name):
                yield from dotted.split(".")


def _with_syntax_error(source: Source) -> str:
    errors = (statement.node.error for statement in source.statements if isinstance(statement.node, Broken))
    return source.path.as_posix() + next((f" (line {error.lineno}: {error.msg})" for error in errors), "")
