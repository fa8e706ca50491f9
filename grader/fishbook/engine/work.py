"""One person's work on some chapters: a workspace, a notebook or a submission. It has one result per exercise."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePath

from fishbook.authoring import Cause, Chapter, EndToEnd, Exercise, Item, Words, listed, say
from fishbook.engine import catalog, finding
from fishbook.engine.checker import Checker
from fishbook.engine.load.source import Definition, Source
from fishbook.engine.results import CheckResult, Result
from fishbook.engine.run.request import Request

MOST_TEST_CELLS = 5  # for one exercise in one notebook


class Work:
    def __init__(self, checker: Checker, paths: Iterable[PurePath], chapters: Sequence[Chapter]) -> None:
        """Earlier chapters that `chapters` leaves out are given, from the reference."""
        self.checker = checker
        self.catalog = checker.code_files.catalog
        self.paths = list(paths)
        self.chapters = chapters
        self.items = catalog.items_of(chapters)
        self.exercises = [exercise for chapter in chapters for exercise in chapter.exercises]
        self._versions: dict[Exercise, list[tuple[Result, Definition]]] = {}
        self._cut_short: dict[Source, Source] = {}  # notebooks of which only the start is read
        self._marks: dict[tuple[Exercise, Definition], Result] = {}
        self._fitted: dict[Definition, Result] = {}
        self._results: dict[Item, Result] = {}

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
            elif isinstance(item, EndToEnd):
                self._results[item] = self._end_to_end(item)
        return self._results[item]

    def versions(self, exercise: Item) -> list[tuple[Result, Definition]]:
        """Every answer to an exercise. The one with the most points comes first, and counts."""
        if not isinstance(exercise, Exercise):
            return []
        if exercise not in self._versions:
            kit_files = self._chapter_files(exercise.chapter)
            marked = [pair for source in kit_files for pair in self._marked_in(source, exercise)]
            for definition, candidates in self._in_other_files:
                if exercise in candidates:
                    if definition not in self._fitted:  # once, though it could answer several exercises
                        self._fitted[definition] = self.checker.check_as_fits(candidates, definition)
                    if self._fitted[definition].item is exercise:
                        marked.append((self._fitted[definition], definition))
            self._versions[exercise] = sorted(marked, key=lambda pair: _rank(pair[0]))
        return self._versions[exercise]

    def _marked_in(self, source: Source, exercise: Exercise) -> list[tuple[Result, Definition]]:
        """A test cell is judged on the code above it, as the student saw it. The rest counts where it scores better."""
        best: list[tuple[Result, Definition]] = []
        previous: Source | None = None
        for reading in self._readings(source, exercise):
            found = finding.in_chapter_file(reading, exercise)
            if previous and not _may_differ(previous, reading, found):
                continue
            marked = [(self._mark(exercise, definition), definition) for definition in found]
            if not best or (marked and _best_rank(marked) < _best_rank(best)):
                best = marked
            if any(result.status == "passed" for result, _ in best):
                break
            previous = reading
        return best

    def _readings(self, source: Source, exercise: Item) -> list[Source]:
        """The notebook down to each of the exercise's test cells, and then all of it."""
        if source in self._cut_short:
            return [self._cut_short[source]]
        above = [source.through_cell(number) for tested, number in source.tests if tested == exercise.id]
        return [*above[:MOST_TEST_CELLS], source]

    def _mark(self, exercise: Exercise, definition: Definition) -> Result:
        if (exercise, definition) not in self._marks:
            self._marks[exercise, definition] = self.checker.check(exercise, definition)
        return self._marks[exercise, definition]

    def remarks(self, exercises: Iterable[Item]) -> list[Words]:
        """Syntax errors outside the exercises of these chapters. No check meets them, but running the file does."""
        sources = (s for chapter in dict.fromkeys(e.chapter for e in exercises) for s in self._chapter_files(chapter))
        return [remark for source in sources for remark in finding.stray_errors(source, self.exercises)[:1]]

    def needs(self, exercise: Item, parts: Iterable[Exercise]) -> list[Exercise]:
        """The learner's own exercises that `parts` use, themselves included, in order."""
        own = self._own(exercise)
        needed, waiting = set(), [part for part in parts if part in own]
        while waiting:
            if (part := waiting.pop()) not in needed:
                needed.add(part)
                for _, definition in self.versions(part)[:1]:
                    waiting += self._used_by(definition, [other for other in own if other is not part], set())
        return sorted(needed, key=lambda part: part.order)

    def own_code(self, exercise: Item, needed: Iterable[Exercise]) -> Request:
        """A request to run the learner's answers together, with no stand-in for any of them."""
        homes = {part: self.versions(part)[0][1] for part in needed}
        own = self._own(exercise)
        given = [earlier for earlier in catalog.before(exercise) if earlier not in own]
        return self.checker.request(exercise, homes, given)

    def _own(self, exercise: Item) -> list[Exercise]:
        # A course notebook brings the earlier chapters with it, wherever it is graded.
        stands_alone = any(source.course_chapter_id for source in self._chapter_files(exercise.chapter))
        chapters = [exercise.chapter] if stands_alone else self.chapters
        return [
            own
            for own in [*catalog.before(exercise), exercise]
            if isinstance(own, Exercise) and own.chapter in chapters
        ]

    def _used_by(self, definition: Definition, among: list[Exercise], visited: set[str]) -> list[Exercise]:
        source, statement = definition.source, definition.statement
        imported = source.imported - {"np", "numpy"}
        attributes = [node for node in statement.nodes if isinstance(node, ast.Attribute)]
        used = []
        for name in statement.uses | {node.attr for node in attributes if getattr(node.value, "id", "") in imported}:
            if name not in source.definitions:
                used += catalog.called(name, None, among)[-1:]
            elif name not in visited:
                helper = source.definitions[name]
                named = catalog.called(name, helper.is_class, among)
                counted = [other for other in named if self._counts_for(other, helper)]
                visited.add(name)
                used += counted or self._used_by(helper, among, visited)
        return used

    def _counts_for(self, exercise: Exercise, definition: Definition) -> bool:
        return any(best.statement is definition.statement for _, best in self.versions(exercise)[:1])

    def _end_to_end(self, exercise: EndToEnd) -> Result:
        """With the best answer to each part. If that fails, with each notebook as it stands at this test cell."""
        results = [self._run_together(exercise)]
        for source in self._chapter_files(exercise.chapter):
            for reading in self._readings(source, exercise)[:-1]:
                if not any(result.status == "passed" for result in results):
                    alone = Work(self.checker, [source.path], [exercise.chapter])
                    alone._cut_short, alone._marks = {source: reading}, self._marks
                    results.append(alone._run_together(exercise))
        return min(results, key=_rank)

    def _run_together(self, exercise: EndToEnd) -> Result:
        needed = self.needs(exercise, exercise.parts)
        result = Result(exercise, "todo", self.result(needed[-1]).path)
        if waiting := [part.id for part in needed if self.result(part).status != "passed"]:
            result.waits_for = waiting
            wording = "There is nothing to write here. It runs your own code once this passes: {ids}."
            result.notes = [say(wording, ids=listed(waiting))]
            return result
        return self.checker.check_end_to_end(result, self.own_code(exercise, needed))

    def _missing(self, exercise: Exercise) -> Result:
        for source in self._chapter_files(exercise.chapter):
            if source.problem:
                unreadable = CheckResult("readable", "the file can be read", Cause("unreadable-file", source.problem))
                return Result(exercise, "failed", source.path, checks=[unreadable])
            return Result(exercise, "missing", source.path, notes=[finding.why_missing(source, exercise, self.catalog)])
        near = [
            d for source in self._chapter_files(None) for _, d in finding.near_misses(source, [exercise], self.catalog)
        ]
        return Result(
            exercise, "missing", notes=[finding.why_missing(d.source, exercise, self.catalog) for d in near[:1]]
        )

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


def _may_differ(start: Source, longer: Source, found: list[Definition]) -> bool:
    """The statements that `longer` adds are nearly always just the next exercises."""
    added = longer.statements[len(start.statements) :]
    if not all(statement.is_plain for statement in added):
        return True
    if any(definition.position >= len(start.statements) for definition in found):
        return True
    used = {node.id for statement in start.statements for node in statement.nodes if isinstance(node, ast.Name)}
    return any(statement.sets & {"*", *used, *start.setters} for statement in added)


def _rank(result: Result) -> tuple[float, bool]:
    """The most points first, and an attempt before a stub."""
    return -result.share, result.status == "todo"


def _best_rank(marked: list[tuple[Result, Definition]]) -> tuple[float, bool]:
    return min(_rank(result) for result, _ in marked)
