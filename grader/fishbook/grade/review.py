"""What the points do not say. It is a flag where points may be at stake, and otherwise a remark."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from fishbook.grade.flags import Flag
from fishbook.submissions import Submission
from fishbook.submissions.data import MAX_DATA
from fishbook.submissions.names import some
from fishbook.grade.strays import MOST_LISTED, Strays, lost_in, where_unreadable
from fishbook.submissions.copied import copied
from fishbook.engine import catalog, finding
from fishbook.authoring import Chapter, Exercise
from fishbook.engine.load import reading
from fishbook.engine.load.files import chapter_id_of
from fishbook.engine.load.source import Definition, Source
from fishbook.engine.work import Work

RULE = "For each exercise, the version with the most points counts."
MOST_CODE = 5 * reading.MEGABYTE  # parsed, code takes about a hundred times its size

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
    if not refused:
        return submission
    files = {name: data for name, data in submission.files.items() if name not in refused}
    flag = f"Not read (past the limit of {MOST_CODE // reading.MEGABYTE} MB of code): {some(refused, MOST_LISTED)}."
    return replace(submission, files=files, flags=[*submission.flags, flag])


def with_mistake(work: Work, mistake: str) -> list[Exercise]:
    """The exercises that have this mistake, in any of their versions."""
    marked = [result for e in work.items for result, _ in work.versions(e)[1:]] + work.results()
    hit = {result.item for result in marked if any(check.mistake == mistake for check in result.checks)}
    return [exercise for exercise in work.items if exercise in hit]


class Review:
    def __init__(self, submission: Submission, work: Work) -> None:
        self._submission, self._work = submission, work
        self._sources = [work.checker.code_files.source(path) for path in work.paths]
        self._answers = {source: self._answers_in(source) for source in self._sources}
        self.other_chapters = {
            candidates[0].chapter.id
            for answers in self._answers.values()
            for definition, candidates in answers
            if not definition.statement.is_stub and set(candidates).isdisjoint(work.items)
        }
        self.flags = [*self._unread(), *Strays(work, submission.files).flags()]
        self.flags += self._absent({name for flag in self.flags for name in flag.at_stake})
        self.flags += [*self._stops(), *self._without_data(), *self._not_their_own()]
        self.remarks = [*self._versions(), *self._chapters(), *self._harmless(), *submission.remarks]

    def _answers_in(self, source: Source) -> list[tuple[Definition, list[Exercise]]]:
        if chapter_id := chapter_id_of(source.path, self._work.checker.code_files):
            exercises = [exercise for exercise in catalog.chapter(chapter_id).exercises if not exercise.parts]
            return [(found, [e]) for e in exercises for found in finding.in_chapter_file(source, e)]
        return finding.in_any_file(source)

    def _unread(self) -> Iterator[Flag]:
        lost = lost_in(self._work, self._work.items)
        if self._submission.flags and lost:
            yield Flag(" ".join(self._submission.flags), lost, "Ask for the work as .py files or notebooks.")

    def _absent(self, explained: set[str]) -> Iterator[Flag]:
        """Work that is not there at all, unless another flag says why. An untouched stub is the student's choice."""
        work = self._work
        unanswered = [r for r in work.results() if not r.checks and r.item.id not in explained]
        documents = self._submission.documents
        aside = f" The work may be in {some(documents, 3)}, which cannot be graded." if documents else ""
        if not explained and len(unanswered) == len(work.items):
            advice = "Ask whether the right files were sent."
            yield Flag(self._why_nothing() + aside, lost_in(work, work.items), advice)
            return
        missing = [result for result in unanswered if result.status == "missing"]
        if cut := [result.item for result in missing if result.path]:
            what = f"Not found in their chapter's file: {_ids(cut)}."
            yield Flag(what, lost_in(work, cut), "Look in the file for the answers under other names.")
        absent = {chapter.id for chapter in self._absent_chapters() if self._would_be_found(chapter)}
        if lost := [result.item for result in missing if result.item.chapter.id in absent]:
            chapters = ", ".join(dict.fromkeys(exercise.chapter.id for exercise in lost))
            yield Flag(f"No work was found for {chapters}.{aside}", lost_in(work, lost), "Ask if a file was forgotten.")

    def _absent_chapters(self) -> list[Chapter]:
        sent = {result.item.chapter.id for result in self._work.results() if result.path}
        return [chapter for chapter in self._work.chapters if chapter.id not in sent]

    def _would_be_found(self, chapter: Chapter) -> bool:
        """Someone who works from the book, and not from the kit's files, never meets the kit's own exercises."""
        has_kit = any(chapter_id_of(path, self._work.checker.code_files) for path in self._work.paths)
        return has_kit or any(exercise.in_book for exercise in chapter.items)

    def _why_nothing(self) -> str:
        if self.other_chapters:
            return f"Nothing to grade: all the answers are for {', '.join(sorted(self.other_chapters))}."
        if any(self._answers.values()):
            return "Nothing to grade: every stub is untouched."
        if names := [source.path.as_posix() for source in self._sources if source.statements]:
            return f"Nothing to grade: no function or class with an exercise's name, in: {some(names, MOST_LISTED)}."
        return "Nothing to grade: the files hold no code."

    def _stops(self) -> Iterator[Flag]:
        for mistake, words in STOPS.items():
            if stopped := [e for e in with_mistake(self._work, mistake) if self._work.result(e).status != "passed"]:
                advice = "The checks could not finish, so read that code, and give what it deserves."
                yield Flag(f"{words} in {_ids(stopped)}.", lost_in(self._work, stopped), advice)

    def _without_data(self) -> Iterator[Flag]:
        messages = {r.item: " ".join(check.message for check in r.checks) for r in self._work.results()}
        for path in self._submission.data_left_out:
            if hit := [exercise for exercise, message in messages.items() if path.rpartition("/")[2] in message]:
                what = f"{_ids(hit)} needs {path}, which is damaged or past the limits for data ({MAX_DATA >> 20} MB)."
                yield Flag(what, lost_in(self._work, hit), "Run `fishbook check` on this work yourself.")

    def _not_their_own(self) -> Iterator[Flag]:
        work = self._work
        for what in self._submission.classes:
            yield Flag(what, {e.id: e.points for e in work.items}, "Grade it directly.")
        if borrowed := with_mistake(work, "calls-the-reference"):
            what = f"An answer to {_ids(borrowed)} runs the kit's own solution, and earns nothing."
            yield Flag(what, {e.id: e.points for e in borrowed}, "Read it, and talk to the student.")
        if copies := copied(work):
            what = f"The answer to {_ids(copies)} looks like a copy of the kit's solutions."
            yield Flag(
                what, {e.id: work.result(e).points for e in copies}, "The points were given: decide if they stay."
            )

    def _versions(self) -> Iterator[str]:
        if ids := [exercise.id for exercise in self._work.items if len(self._work.versions(exercise)) > 1]:
            yield f"More than one version of {some(ids, 5)}. {RULE}"

    def _chapters(self) -> Iterator[str]:
        if absent := [chapter.id for chapter in self._absent_chapters()]:
            yield f"No work was found for {', '.join(absent)}."
        if self.other_chapters:
            yield f"Work for {', '.join(sorted(self.other_chapters))} was not part of this grading."

    def _harmless(self) -> Iterator[str]:
        """What was not read, where that cost nothing."""
        unread = [*self._submission.flags, *(where_unreadable(source) for source in self._sources if source.problem)]
        flagged = " ".join(flag.finding for flag in self.flags)
        return (text for text in unread[:MOST_LISTED] if text not in flagged)


def _ids(exercises: list[Exercise]) -> str:
    return some([exercise.id for exercise in exercises], MOST_LISTED)
