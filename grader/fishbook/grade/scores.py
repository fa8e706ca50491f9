"""A result, cut down to what comparing it with another needs."""

from typing import Any, NamedTuple

from fishbook.grade.assignment import Assignment


class Scores(NamedTuple):
    points: float
    earned: dict[str, float]  # by exercise id
    unanswered: frozenset[str]
    assignment: Assignment
    fell_from: str | None  # the earlier result that its first flag is about

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Scores":
        entries = record["exercises"]
        return cls(
            record["points"],
            {entry["name"]: entry["points"] for entry in entries},
            frozenset(entry["name"] for entry in entries if not entry["checks"]),
            Assignment(tuple((entry["name"], entry["max_points"]) for entry in entries)),
            record.get("fell_from"),
        )

    def lost_since(self, earlier: "Scores") -> dict[str, float]:
        """The points that each exercise has lost."""
        lost = {name: points - self.earned.get(name, 0) for name, points in earlier.earned.items()}
        return {name: points for name, points in lost.items() if points > 0}

    def has_fallen_from(self, earlier: "Scores") -> bool:
        """Work that has vanished is a fall too, even where new work makes up for it."""
        return self.points < earlier.points or not self.unanswered.isdisjoint(self.lost_since(earlier))
