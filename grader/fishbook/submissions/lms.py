"""Whose file is this? The names that Canvas, Moodle and Blackboard give to what students upload."""

import re
from collections.abc import Collection
from functools import partial

from fishbook.submissions import blackboard, canvas
from fishbook.submissions.claims import Claim, columns
from fishbook.submissions.entries import Entry

_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")


def recognise(entries: list[Entry], titles: Collection[str] = ()) -> tuple[str, list[Claim]] | None:
    """The LMS that named at least half of these files, and whose each of those is.

    `titles` are those that the assignment is known to have in Blackboard.
    """
    entries = [entry for entry in entries if not entry.points_outside]
    from_blackboard = partial(blackboard.claims, known_titles=titles)
    for lms, read in (("Moodle", _moodle), ("Blackboard", from_blackboard), ("Canvas", canvas.claims)):
        claims = read(entries)
        if claims and 2 * len(claims) >= len(entries):
            return lms, claims
    return None


def _moodle(entries: list[Entry]) -> list[Claim]:
    claims = []
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.name):
            name, number = found["name"], found["id"] or ""  # Moodle's default group has none.
            path = found["file"] or ("" if entry.is_folder else entry.name)
            identifier = f"Participant {number}" if number else ""
            claims.append(Claim(entry, name, path, number, columns("Moodle", name, identifier)))
    return claims
