"""Whose file is this? The names that Canvas, Moodle and Blackboard give to what students upload."""

import os
import re
from collections import Counter
from contextlib import suppress

from fishbook.submissions import canvas
from fishbook.submissions.claims import Claim, columns
from fishbook.submissions.entries import MB, Entry, Refused

_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
# The word before the date is "attempt" in English, and is translated.
_BLACKBOARD = re.compile(r"(?P<head>.[^_]*_.+?)_[^_]+_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))")


def recognise(entries: list[Entry]) -> tuple[str, list[Claim]] | None:
    """The LMS that named at least half of these files, and whose each of those is."""
    entries = [entry for entry in entries if not entry.points_outside]
    for lms, read in (("Moodle", _moodle), ("Blackboard", _blackboard), ("Canvas", canvas.claims)):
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


def _blackboard(entries: list[Entry]) -> list[Claim]:
    matches = [(entry, found) for entry in entries if (found := _BLACKBOARD.fullmatch(entry.name))]
    title = _assignment_title(matches)
    attempts = Counter(head for head, _ in {(found["head"], found["time"]) for _, found in matches})
    claims = []
    for entry, found in matches:
        head = found["head"]
        username = head.removeprefix(title) if title and head.startswith(title) else head.rpartition("_")[2]
        folder = f"attempt {found['time']}/" if attempts[head] > 1 else ""
        path = folder + (found["file"] or entry.name)
        named = columns("Blackboard", username, username)
        claims.append(Claim(entry, username, path, username, named, is_receipt=not found["file"]))
    return claims


def _assignment_title(matches: list[tuple[Entry, re.Match[str]]]) -> str:
    """The `title_` of `title_username`. Both may hold underscores, so ask a receipt: it starts `Name: A B (ab)`."""
    for entry, found in matches:
        if not found["file"] and not entry.refusal and entry.size < MB:
            with suppress(Refused):
                first_line = entry.read().decode(errors="replace").partition("\n")[0].strip()
                username = first_line.rpartition("(")[2].removesuffix(")")
                if found["head"].endswith(f"_{username}"):
                    return found["head"].removesuffix(username)
    shared = os.path.commonprefix([found["head"] for _, found in matches])
    return shared[: shared.rfind("_") + 1]
