"""One person's work on some chapters: a workspace, a notebook or a submission. It has one result per item."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any

from fishbook.authoring import Assigned, Cause, Chapter, EndToEnd, Exercise, Item, Words, listed, say
from fishbook.engine import catalog
from fishbook.engine.checker import Checker
from fishbook.engine.load import finding
from fishbook.engine.load.nominating import nominated_in
from fishbook.engine.load.source import Definition, Source
from fishbook.engine.recognition import Recognised, recognise
from fishbook.engine.results import CheckResult, Result
from fishbook.engine.run.request import Request
from fishbook.engine.work import notebook_starts
from fishbook.engine.work.memory import Memory
from fishbook.engine.work.needs import needed_for

MOST_NOMINATED = 5  # definitions that are tried for one exercise


class Work:
    def __init__(
        self, checker: Checker, paths: Iterable[PurePath], chapters: Sequence[Chapter], memory: Memory | None = None
    ) -> None:
        """Earlier chapters that `chapters` leaves out are given, from the reference.

        With `memory`, what it knows from an earlier `Work` on the same chapter files is not checked again.
        """
        self.checker = checker
        self.catalog = checker.code_files.catalog
        self.paths = list(paths)
        self.chapters = chapters
        self._memory = memory
        self._versions: dict[Exercise, list[tuple[Result, Definition]]] = {}
        self._cut_short: dict[Source, Source] = {}  # notebooks of which only the start is read
        self._checked: dict[tuple[Exercise, Definition], Result] = {}
        self._fitted: dict[Definition, Result] = {}
        self._recognised: dict[Definition, Recognised | None] = {}
        self._results: dict[Item, Result] = {}

    @cached_property
    def items(self) -> list[Item]:
        """Those of its chapters, less the extras that its files lack."""
        return [item for item in catalog.items_of(self.chapters) if not item.is_optional or self._holds(item)]

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [item for item in self.items if isinstance(item, Exercise)]

    def _holds(self, extra: Item) -> bool:
        """A file that is older than the extra may have a helper of the same name, which does some other job."""
        assert isinstance(extra, Exercise)
        return any(finding.takes_its_arguments(answer, extra) for answer in self.answers(extra))

    @property
    def sources(self) -> list[Source]:
        return [self.checker.code_files.source(path) for path in self.paths]

    def results(self) -> list[Result]:
        return [self.result(item) for item in self.items]

    def result(self, item: Item) -> Result:
        if item not in self._results:
            if isinstance(item, Exercise):
                versions = self.versions(item)
                self._results[item] = versions[0][0] if versions else self._missing(item)
                self._results[item].is_optional = item.is_optional
                if item.chapter.pack.is_private and self._results[item].status == "failed":
                    self._blame_earlier(item, self._results[item])
                elif self._results[item].status == "failed":
                    self._point_to_extras(item, self._results[item])
            elif isinstance(item, EndToEnd):
                self._results[item] = self._in_each_assignment(item)
        return self._results[item]

    def _blame_earlier(self, exercise: Exercise, result: Result) -> None:
        """A private answer stands in nowhere. So this one ran with the learner's own, and may well be right."""
        used = [other for other in self.needs(exercise, [exercise]) if other is not exercise]
        if broken := [other.id for other in used if self.result(other).status in ("failed", "todo")]:
            wording = "This uses your {ids}, which must pass first. Mend that, and then look here again."
            cause = Cause("needs-an-earlier-answer", say(wording, ids=listed(broken)))
            result.checks = [c if c.passed else CheckResult(c.id, c.sentence, cause) for c in result.checks]

    def _point_to_extras(self, exercise: Exercise, result: Result) -> None:
        """Nothing stands in for an extra. So an answer that calls a wrong one may fail through no fault of its own."""
        extras = [other for other in exercise.chapter.exercises if other.is_extra and other.order < exercise.order]
        if not extras:
            return
        given = catalog.before(exercise)
        used = needed_for(
            [exercise], [*extras, exercise], partial(self._best_answer, [*given, *extras, exercise]), given
        )
        if broken := [extra.id for extra in used if extra is not exercise and self.result(extra).status == "failed"]:
            wording = "This uses your {ids}, which does not pass yet. The mistake may lie there, so look there first."
            if (note := say(wording, ids=listed(broken))) not in result.notes:
                result.notes.append(note)

    def versions(self, exercise: Item) -> list[tuple[Result, Definition]]:
        """Every answer to an exercise. The one with the most points comes first, and counts."""
        if not isinstance(exercise, Exercise):
            return []
        if exercise not in self._versions:
            kit_files = self._chapter_files(exercise.chapter)
            checked = [pair for source in kit_files for pair in self._checked_in(source, exercise)]
            for definition, candidates in self._in_other_files:
                if exercise in candidates and (result := self._as_fits(candidates, definition)).item is exercise:
                    checked.append((result, definition))
            if all(definition.statement.is_stub for _, definition in checked):
                checked += [(self._check(exercise, other), other) for other in self._under_other_names(exercise)]
            self._versions[exercise] = sorted(checked, key=lambda pair: _rank(pair[0]))
        return self._versions[exercise]

    def _under_other_names(self, exercise: Exercise) -> list[Definition]:
        """Its answers in files that are not the kit's. In the kit's own, an answer keeps the name of its stub."""
        others = self.nominated_for(exercise, self._chapter_files(None))
        for definition in others:
            if definition not in self._recognised:
                self._recognised[definition] = recognise(self.checker, definition)
        found = ((definition, self._recognised[definition]) for definition in others)
        return [definition for definition, its in found if its and its.is_answer and its.exercise is exercise]

    def nominated_for(self, exercise: Exercise, sources: Iterable[Source]) -> list[Definition]:
        """The definitions whose names are not the exercise's, but suggest it. The likeliest come first."""
        found = [pair for source in sources for pair in nominated_in(source, self.catalog).get(exercise, [])]
        found.sort(key=lambda pair: pair[1].is_variant)
        return [definition for definition, _ in found[:MOST_NOMINATED]]

    def _as_fits(self, candidates: list[Exercise], definition: Definition) -> Result:
        if definition not in self._fitted:  # once, though it could answer several exercises
            self._fitted[definition] = self.checker.check_as_fits(candidates, definition)
        return self._fitted[definition]

    def _checked_in(self, source: Source, exercise: Exercise) -> list[tuple[Result, Definition]]:
        """A test cell is judged on the code above it, as the student saw it. The rest counts where it scores better."""
        best: list[tuple[Result, Definition]] = []
        previous: Source | None = None
        for reading in self._readings(source, exercise):
            found = _answers_in(reading, exercise)
            if previous and not notebook_starts.may_differ(previous, reading, found):
                continue
            checked = [(self._check(exercise, definition), definition) for definition in found]
            if not best or (checked and _best_rank(checked) < _best_rank(best)):
                best = checked
            if any(result.status == "passed" for result, _ in best):
                break
            previous = reading
        return best

    def _readings(self, source: Source, item: Item) -> list[Source]:
        """The notebook down to each of the item's test cells, and then all of it."""
        if source in self._cut_short:
            return [self._cut_short[source]]
        return [*notebook_starts.above_test_cells(source, item), source]

    def _check(self, exercise: Exercise, definition: Definition) -> Result:
        if (exercise, definition) not in self._checked:
            check = partial(self.checker.check, exercise, definition)
            if definition.statement.is_stub:
                result = check()
            else:
                key = [exercise.id, str(definition.source.path), definition.name, definition.source.stop]
                result = self._recall(key, check, definition.statement.node.lineno)
            self._checked[exercise, definition] = result
        return self._checked[exercise, definition]

    def _recall(self, key: list[Any], check: Callable[[], Result], line: int | None = None) -> Result:
        if self._memory is None:
            return check()
        return self._memory.recall(self.checker.code_files, json.dumps(key), check, line)

    def answers(self, exercise: Exercise) -> list[Definition]:
        """What the chapter's own files hold for an exercise. Nothing is run."""
        sources = self._chapter_files(exercise.chapter)
        return [definition for source in sources for definition in finding.in_chapter_file(source, exercise)]

    def first_answers(self, exercise: Exercise) -> list[Definition]:
        """Those that are sure to be checked. Nothing is run."""
        readings = (self._readings(source, exercise)[0] for source in self._chapter_files(exercise.chapter))
        return [definition for reading in readings for definition in _answers_in(reading, exercise)]

    def was_given(self, exercise: Exercise) -> bool:
        """Is it unanswered, in a file that was written for an assignment which left it out?"""
        sources = self._chapter_files(exercise.chapter)
        return not self.versions(exercise) and any(finding.is_given(source, exercise) for source in sources)

    def answer_texts(self) -> dict[Exercise, list[str]]:
        """The code of those answers, for each exercise whose chapter has any code at all."""
        return {
            exercise: [answer.statement.text for answer in self.answers(exercise)]
            for exercise in self.exercises
            if any(source.statements for source in self._chapter_files(exercise.chapter))
        }

    def remarks(self, items: Iterable[Item]) -> list[Words]:
        """Syntax errors outside the exercises of these chapters. No check meets them, but running the file does."""
        chapters = dict.fromkeys(item.chapter for item in items)
        sources = (source for chapter in chapters for source in self._chapter_files(chapter))
        return [remark for source in sources for remark in finding.stray_errors(source, self.exercises)[:1]]

    def needs(self, item: Item, parts: Iterable[Exercise], assigned: Assigned | None = None) -> list[Exercise]:
        """The learner's own exercises that `parts` use, themselves included, in order."""
        own = self._own(item, assigned)
        left_out = [e for e in catalog.before(item) if e.chapter is item.chapter and e not in own]
        return needed_for(parts, own, partial(self._best_answer, left_out), left_out)

    def own_code(self, item: Item, needed: Iterable[Exercise], assigned: Assigned | None = None) -> Request:
        """A request to run the learner's answers together, with no stand-in for any of them."""
        homes = {part: self.versions(part)[0][1] for part in needed}
        own = self._own(item, assigned)
        given = [earlier for earlier in catalog.before(item) if earlier not in own]
        return self.checker.request(item, homes, given)

    def _own(self, item: Item, assigned: Assigned | None) -> list[Exercise]:
        """Those that are not given. With None, it goes by the item's latest assignment."""
        earlier = [own for own in [*catalog.before(item), item] if isinstance(own, Exercise)]
        if item.assignments and not item.chapter.pack.is_private:  # a private answer cannot be given
            # Other chapters are given even if it asks for them, so that a file gets the points that a notebook does.
            asked = (assigned or item.assignments[-1]).points
            return [own for own in earlier if own.chapter is item.chapter and own.id in asked]
        # A course notebook brings the earlier chapters with it, wherever it is graded.
        stands_alone = any(source.course_chapter_id for source in self._chapter_files(item.chapter))
        chapters = [item.chapter] if stands_alone else self.chapters
        asked_for = catalog.items_of(chapters)  # an assignment may leave out a part of a chapter too
        return [own for own in earlier if own in asked_for]

    def _best_answer(self, given: list[Exercise], exercise: Exercise) -> Definition | None:
        if exercise in given:  # the file may have it from another assignment, but it is not run
            return next(iter(self.answers(exercise)), None)
        versions = self.versions(exercise)
        return versions[0][1] if versions else None

    def _in_each_assignment(self, item: EndToEnd) -> Result:
        """Each gives what it leaves out, so each has a verdict of its own. That of the latest is shown."""
        shown = self._end_to_end(item, None)
        shown.shares = [
            (one.position, self._end_to_end(item, one).share)
            for one in item.assignments
            if self._own(item, one) != self._own(item, None)
        ]
        return shown

    def _end_to_end(self, item: EndToEnd, assigned: Assigned | None) -> Result:
        """With the best answer to each part. If that fails, with each notebook as it stands at this test cell."""
        results = [self._run_together(item, assigned)]
        for source in self._chapter_files(item.chapter):
            for reading in self._readings(source, item)[:-1]:
                if not any(result.status == "passed" for result in results):
                    alone = Work(self.checker, [source.path], [item.chapter])
                    alone._cut_short, alone._checked = {source: reading}, self._checked
                    results.append(alone._run_together(item, assigned))
        return min(results, key=_rank)

    def _run_together(self, item: EndToEnd, assigned: Assigned | None) -> Result:
        needed = self.needs(item, item.parts, assigned)
        result = Result(item, "todo", self.result(needed[-1]).path if needed else None)
        if waiting := [part.id for part in needed if self.result(part).status != "passed"]:
            result.waits_for = waiting
            wording = "There is nothing to write here. It runs your own code once this passes: {ids}."
            result.notes = [say(wording, ids=listed(waiting))]
            return result
        request = self.own_code(item, needed, assigned)
        return self._recall([request.to_json()], partial(self.checker.check_end_to_end, result, request))

    def _missing(self, exercise: Exercise) -> Result:
        if sources := self._chapter_files(exercise.chapter):
            source = sources[0]
            if source.problem:
                unreadable = CheckResult(
                    # Translators: a check. It follows "Should hold:".
                    "readable",
                    say("the file can be read"),
                    Cause("unreadable-file", source.problem),
                )
                return Result(exercise, "failed", source.path, checks=[unreadable])
            notes = [] if exercise.is_optional else [finding.why_missing(source, exercise, self.catalog)]
            return Result(exercise, "missing", source.path, notes=notes)
        return Result(exercise, "missing")

    def _chapter_files(self, chapter: Chapter | None) -> list[Source]:
        """The kit's own files and notebooks of one chapter; with None, all files that are not the kit's."""
        return [self.checker.code_files.source(path) for path in self._by_chapter[chapter]]

    @cached_property
    def _by_chapter(self) -> dict[Chapter | None, list[PurePath]]:
        files = defaultdict(list)
        for path in self.paths:
            files[self.checker.code_files.chapter_of(path)].append(path)
        return files

    @cached_property
    def _in_other_files(self) -> list[tuple[Definition, list[Exercise]]]:
        return [pair for source in self._chapter_files(None) for pair in finding.in_any_file(source, self.catalog)]


def _answers_in(source: Source, exercise: Exercise) -> list[Definition]:
    return [] if finding.is_given(source, exercise) else finding.in_chapter_file(source, exercise)


def _rank(result: Result) -> tuple[float, bool]:
    """The most points first, and an attempt before a stub."""
    return -result.share, result.status == "todo"


def _best_rank(checked: list[tuple[Result, Definition]]) -> tuple[float, bool]:
    return min(_rank(result) for result, _ in checked)
