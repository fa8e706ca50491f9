"""Whose file is this? The names that Canvas, Moodle and Blackboard give to what students upload."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from fishbook.classroom.intake.items import MB, Item, Refused


@dataclass
class Claim:
    """One file or folder, and whose it is."""

    item: Item
    name: str
    path: str  # Its name in the student's work; "" for a folder whose content is the work.
    id: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    late: bool = False
    is_receipt: bool = False


_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
# The word before the date is "attempt" in English, and is translated.
_BLACKBOARD = re.compile(r"(?P<head>.[^_]*_.+?)_[^_]+_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))")
_CANVAS_FILE = r"_([1-9]\d*_(?P<file>.+)|(?P<page>(text|link)\.html))"
_CANVAS = re.compile(r"(?P<name>[^\sA-Z]+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)" + _CANVAS_FILE)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})(?P<id>)" + _CANVAS_FILE)


def recognise(items: list[Item]) -> tuple[str, list[Claim]] | None:
    """The LMS that named at least half of these files, and whose each of those is."""
    items = [item for item in items if not item.points_outside]
    for lms, read in (("Moodle", _moodle), ("Blackboard", _blackboard), ("Canvas", _canvas)):
        claims = read(items)
        if claims and 2 * len(claims) >= len(items):
            return lms, claims
    return None


def _moodle(items: list[Item]) -> list[Claim]:
    claims = []
    for item in items:
        if found := _MOODLE.fullmatch(item.name):
            number = found["id"] or ""  # Moodle's default group has none.
            columns = {"Identifier": number and f"Participant {number}", "Last modified (grade)": ""}
            path = found["file"] or ("" if item.is_folder else item.name)
            claims.append(Claim(item, found["name"], path, number, columns))
    return claims


def _canvas(items: list[Item]) -> list[Claim]:
    claims = []
    for item in items:
        if found := _CANVAS_ANONYMOUS.fullmatch(item.name) or _CANVAS.fullmatch(item.name):
            name, number = found["name"], found["id"]
            columns = {"Student": name, "ID": number, "SIS User ID": "", "SIS Login ID": "", "Section": ""}
            claims.append(Claim(item, name, found["file"] or found["page"], number, columns, late=bool(found["late"])))
    if not _is_plausible(claims):
        return []
    # Canvas calls a second upload `layers-1.py`, which the student's other files could not import.
    restored = [(claim.name, claim.id, re.sub(r"-\d+\.py$", ".py", claim.path)) for claim in claims]
    uses = Counter(restored)
    for claim, owner_and_path in zip(claims, restored, strict=True):
        if uses[owner_and_path] == 1:
            claim.path = owner_and_path[-1]
    return claims


def _is_plausible(claims: list[Claim]) -> bool:
    """A teacher's own scheme, `class_2_20270001_name.py`, fits the pattern too, but gives everyone one name."""
    names = len({claim.name for claim in claims})
    crowded = len(claims) > (10 * names if names > 1 else 1)
    return not crowded or any(re.match(r"ch\d\d", claim.path) for claim in claims)


def _blackboard(items: list[Item]) -> list[Claim]:
    matches = [(item, found) for item in items if (found := _BLACKBOARD.fullmatch(item.name))]
    title = _assignment_title(matches)
    attempts = Counter(head for head, _ in {(found["head"], found["time"]) for _, found in matches})
    claims = []
    for item, found in matches:
        head = found["head"]
        username = head.removeprefix(title) if title and head.startswith(title) else head.rpartition("_")[2]
        folder = f"attempt {found['time']}/" if attempts[head] > 1 else ""
        path = folder + (found["file"] or item.name)
        claims.append(Claim(item, username, path, username, {"Username": username}, is_receipt=not found["file"]))
    return claims


def _assignment_title(matches: list[tuple[Item, re.Match[str]]]) -> str:
    """The `title_` of `title_username`. Both may hold underscores, so ask a receipt: it starts `Name: A B (ab)`."""
    for item, found in matches:
        if not found["file"] and not item.refusal and item.size < MB:
            with suppress(Refused):
                first_line = item.read().decode(errors="replace").partition("\n")[0].strip()
                username = first_line.rpartition("(")[2].removesuffix(")")
                if found["head"].endswith(f"_{username}"):
                    return found["head"].removesuffix(username)
    shared = os.path.commonprefix([found["head"] for _, found in matches])
    return shared[: shared.rfind("_") + 1]
