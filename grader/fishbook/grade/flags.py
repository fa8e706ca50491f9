"""A flag means "look, points may be at stake". It says what is wrong, how many points, and what to do."""

from collections.abc import Mapping
from typing import NamedTuple

from fishbook.submissions.names import some
from fishbook.grade.scores import Scores


class Flag(NamedTuple):
    finding: str
    at_stake: Mapping[str, float]  # points, by exercise id
    advice: str  # for the instructor

    @property
    def for_student(self) -> str:
        return f"{self.finding} At stake: {amount(sum(self.at_stake.values()))}."

    def __str__(self) -> str:
        return f"{self.for_student} {self.advice}"


def amount(points: float) -> str:
    points = round(points, 2)
    return "1 point" if points == 1 else f"{points:g} points"


def fall(now: Scores, earlier: Mapping[str, Scores]) -> tuple[str, Flag] | None:
    """The file of the best earlier result that this one has fallen from, and a flag that says so."""
    above = [name for name, scores in earlier.items() if now.has_fallen_from(scores)]
    if not above:
        return None
    name = max(above, key=lambda name: earlier[name].points)
    before, lost = earlier[name], now.lost_since(earlier[name])
    change = "fell" if now.points < before.points else "went"
    finding = f"The grade {change} from {before.points:g} to {now.points:g}, with less for {some(list(lost), 5)}."
    advice = (
        f"If only part of the work was sent again, grade it together with the rest. The earlier result is kept in "
        f"{name}: delete that file to accept the new grade."
    )
    return name, Flag(finding, lost, advice)
