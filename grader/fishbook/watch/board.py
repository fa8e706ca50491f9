"""What is known about the files as they are now, and which exercise to show."""

from fishbook.engine import finding
from fishbook.authoring import Chapter, Exercise
from fishbook.engine.results import Result
from fishbook.engine.work import Work
from fishbook.watch import focus
from fishbook.watch.memory import text_of


class Board:
    def __init__(self) -> None:
        self.exercises: list[Exercise] = []
        self.results: dict[Exercise, Result] = {}  # since the last save only, so that none is stale
        self.edited: list[Exercise] = []
        self.trained: list[Result] = []  # end-to-end items that have just passed
        self.remarks: list[str] = []
        self._chapter: Chapter | None = None
        self._texts: dict[Exercise, list[str]] = {}
        self._outcomes: dict[Exercise, object] = {}
        self._knows_the_edit = False

    def saved(self, work: Work) -> list[Exercise]:
        """Start afresh, and return the exercises in the order in which their verdicts are wanted."""
        self.exercises, self.results, self.trained = work.items, {}, []
        self.remarks = work.remarks(work.items)
        texts = _answer_texts(work)
        edited = [exercise for exercise, text in texts.items() if self._texts.get(exercise, text) != text]
        self._texts |= texts
        self._knows_the_edit = bool(edited)
        self.edited = edited or [exercise for exercise in self.edited if exercise in self.exercises]
        if work.chapters and not self.edited:
            self._chapter = focus.latest_chapter(work)
        chapter = self.edited[0].chapter if self.edited else self._chapter
        return sorted(self.exercises, key=lambda e: (e not in self.edited, bool(e.parts), e.chapter is not chapter))

    def add(self, result: Result) -> None:
        exercise = result.item
        self.results[exercise] = result
        outcome = (result.status, [(check.passed, check.evidence) for check in result.checks])
        if self._outcomes.get(exercise, outcome) != outcome:
            if exercise.parts:
                self.trained += [result] * (result.status == "passed")
            elif not self._knows_the_edit:  # the save was to a helper, a constant or another file
                self.edited, self._knows_the_edit = [exercise], True
        self._outcomes[exercise] = outcome

    def status(self, exercise: Exercise) -> str:
        return self.results[exercise].status if exercise in self.results else "checking"

    @property
    def unchecked(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise not in self.results]

    @property
    def current(self) -> Exercise | None:
        """What was just edited, until it passes. None when everything does."""
        if unfinished := [exercise for exercise in self.edited if self.status(exercise) != "passed"]:
            return unfinished[0]
        chapter = self.edited[0].chapter if self.edited else self._chapter
        # Nobody has to wait for a training run before going on.
        to_write = [exercise for exercise in self.exercises if not exercise.parts or self.status(exercise) == "failed"]
        found = focus.current(to_write, chapter, self.status) if chapter else None
        return found or next(iter(self.unchecked), None)


def _answer_texts(work: Work) -> dict[Exercise, list[str]]:
    """An empty or unreadable file is left out: its exercises have not all been edited when it comes back."""
    sources = dict(zip(work.chapters, map(work.checker.code_files.source, work.paths), strict=True))
    return {
        exercise: [text_of(found.statement) for found in finding.in_chapter_file(sources[exercise.chapter], exercise)]
        for exercise in work.items
        if sources[exercise.chapter].statements and not exercise.parts
    }
