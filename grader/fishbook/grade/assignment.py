"""What an output folder grades: each exercise, with the points that it was worth when the folder began."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

from fishbook.engine import catalog
from fishbook.authoring import Chapter
from fishbook.basics.errors import FishbookError

DEFAULT_CHAPTERS = "1-5"


class Assignment(NamedTuple):
    points: tuple[tuple[str, float], ...] = ()  # by exercise id, in order

    def with_chapters(self, selection: str | None) -> "Assignment":
        """A chapter that is already here stays as it is, whatever the kit has added to it since."""
        if selection is None and self.points:
            return self
        points: list[tuple[str, float]] = []
        for chapter in catalog.chapters(selection or DEFAULT_CHAPTERS):
            points += self._of(chapter.id).items() or [(e.id, e.points) for e in chapter.items]
        return Assignment(tuple(points))

    def chapters(self) -> Sequence[Chapter]:
        """The kit's chapters, cut down to these exercises. From here on, this process gives them these points."""
        chapters = []
        for chapter in catalog.chapters():
            if points := self._of(chapter.id):
                chapters.append(copy.copy(chapter))
                chapters[-1].exercises = [exercise for exercise in chapter.items if exercise.id in points]
                for exercise in chapters[-1].exercises:
                    exercise.points = points[exercise.id]
        if gone := dict(self.points).keys() - {exercise.id for exercise in catalog.exercises(chapters)}:
            raise FishbookError(
                f"These results count {', '.join(sorted(gone))}, which this version of fishbook does not have. "
                "Use the version that graded them, or choose another folder for --out."
            )
        return chapters

    def _of(self, chapter_id: str) -> dict[str, float]:
        return {name: points for name, points in self.points if name.startswith(f"{chapter_id}.")}
