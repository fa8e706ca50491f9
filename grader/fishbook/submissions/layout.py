"""Where the class lies in a folder or zip, and whose each entry is when no LMS named them."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from fishbook.submissions import lms
from fishbook.submissions.claims import Claim
from fishbook.submissions.items import Item, OnDisk, Refused
from fishbook.engine import catalog
from fishbook.workspace.folders import is_clutter

_MAX_WRAPPERS = 5

# A loose file of these types is a student's, even where it cannot be graded.
_HANDED_IN = re.compile(r"(.+?)\.((py|ipynb)(\.txt|\.json)?|zip|rar|7z|tar|tar\.\w+|tgz|pdf|docx?)", re.IGNORECASE)
_ONE_PERSONS = re.compile(r"exercises|fishbook\.toml|timestamp\.txt|ch\d\d(_[a-z]+\.py|( \(\d+\))?(\.py|\.ipynb)?)")


class Known(NamedTuple):
    """What earlier runs have seen of this class."""

    students: Collection[str] = ()
    file_names: Collection[str] = ()


class Found(NamedTuple):
    keys: tuple[str, ...]  # The way to the folder.
    folder: Item
    items: list[Item]
    is_one_student: bool


def class_folder(folder: Item, out: Path | None, known: Known) -> Found:
    """Step inside the folders that only wrap the class, or the one student whose work this is."""
    keys: tuple[str, ...] = ()
    while len(keys) <= 2 * _MAX_WRAPPERS:
        items = [item for item in _contents(folder) if not _holds_only(item, out)]
        submitted = folder.find("submitted")
        if submitted and submitted.is_folder and (folder.has("nbgrader_config.py") or folder.has("source")):
            folder = submitted
        elif folder.has("fishbook.toml") or folder.has("exercises/fishbook.toml"):
            if isinstance(folder, OnDisk) and not known.students:
                raise Refused("it is one person's workspace, not a class: use `fishbook check` for it")
            return Found(keys, folder, items, True)
        elif len(items) == 1 and not lms.recognise(items) and _is_wrapper(items[0], _MAX_WRAPPERS):
            folder = items[0]
        else:
            return Found(keys, folder, items, _is_one_student(folder, items, known))
        keys += (folder.key,)
    raise Refused("the class lies too many folders deep")


def _is_one_student(folder: Item, items: list[Item], known: Known) -> bool:
    """Are these entries named after the work, rather than after students?"""
    claims = by_entry(items)[1]
    if lms.recognise(items) or any(claim.name in known.students for claim in claims if not _is_kits(claim.name)):
        return False
    has_own_name = len(known.students) > 1 and folder.name.removesuffix(".zip") in known.students
    is_like_a_class = len(claims) > 1 and all(claim.item.is_folder or claim.item.is_zip for claim in claims)
    if (has_own_name and not is_like_a_class) or lms.recognise([folder]):
        return True
    work = {claim.item for claim in claims if _is_kits(claim.name) or claim.item.name in known.file_names}
    rest = [claim.item for claim in claims if claim.item not in work]
    has_packed_students = any(item.is_folder or item.is_zip for item in rest)
    return bool(work) and (len(work) > len(rest) if has_packed_students else len(work) >= len(rest))


def _is_kits(name: str) -> bool:
    """Is it, without its suffix, the name of one of the kit's files or folders, or of a copy?"""
    name = re.sub(r"^Copy of |( \(\d+\)|-Copy\d+)$", "", name)
    chapters = catalog.file_names()
    return name == "exercises" or name in chapters or f"{name}.py" in chapters.values()


def _holds_only(item: Item, out: Path | None) -> bool:
    if not (out and isinstance(item, OnDisk) and out.is_relative_to(item.path)):
        return False
    return item.path == out or all(_holds_only(inner, out) for inner in _contents(item))


def _contents(folder: Item) -> list[Item]:
    return [item for item in folder.children() if item.points_outside or not is_clutter(item.name)]


def _is_wrapper(folder: Item, depth: int) -> bool:
    """Does this lone folder hold a class, rather than the work of a class of one?"""
    if not folder.is_folder or depth == 0:
        return False
    items = _contents(folder)
    if folder.name == "submitted" or folder.has("nbgrader_config.py") or lms.recognise(items):
        return True
    if len(items) == 1:
        return _is_wrapper(items[0], depth - 1)
    # Zipping a folder wraps it, so in a zip loose files count as students too.
    students = [item for item in items if item.is_folder or item.is_zip or not isinstance(folder, OnDisk)]
    return len(students) > 1 and not _is_one_persons(items)


def _is_one_persons(items: list[Item]) -> bool:
    if len(items) < 2:
        return True
    if len({item.name[:5] for item in items}) == 1 and items[0].name[4:5] == "_":  # `ch03_NAME.py` from everyone.
        return False
    return any(_ONE_PERSONS.fullmatch(item.name) for item in items)


def may_be_a_class(item: Item) -> bool:
    items = _contents(item) if item.is_folder else []
    return item.is_zip or not _is_one_persons(items) or sum(inner.is_folder or inner.is_zip for inner in items) > 1


def by_entry(items: list[Item]) -> tuple[str, list[Claim]]:
    """Each folder, zip or file is a student. Entries that differ only in their suffix are the same student."""
    claims = []
    for item in items:
        if item.points_outside:
            continue
        if item.is_folder:
            claims.append(Claim(item, item.name, ""))
        elif found := _HANDED_IN.fullmatch(item.name):
            claims.append(Claim(item, found[1], item.name))
        elif item.refusal and "." not in item.name:  # A link that stands for a student's folder.
            claims.append(Claim(item, item.name, item.name))
    return "nbgrader" if any(map(_has_timestamp, items)) else "folder", claims


def _has_timestamp(student: Item) -> bool:
    try:
        return student.is_folder and any(assignment.has("timestamp.txt") for assignment in student.children())
    except Refused:
        return False  # Reading this student's work will report it.
