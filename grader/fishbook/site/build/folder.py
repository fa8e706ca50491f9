"""Write a site into a folder. Nothing there but an earlier site is ever replaced."""

import re
from collections.abc import Mapping
from pathlib import Path

from fishbook.authoring import FishbookError, say
from fishbook.basics.files import write_whole
from fishbook.basics.paths import shown
from fishbook.site.build.assembling import FOLDER, PAGE

MARK = b'<meta name="generator" content="fishbook">'
OURS = re.compile(r"[\w-]+-[0-9a-f]{12}\.\w+")


def require_room(folder: Path) -> None:
    """Whatever else lay there would be published with the site, and might be a pack's answers or a class's work."""
    if (folder / PAGE).is_file() and MARK in (folder / PAGE).read_bytes():
        return
    if folder.is_dir() and any(not _may_stay(path) for path in folder.iterdir()):
        wording = "{folder} has other files in it, and is no site of fishbook's. Choose a new or empty folder."
        raise FishbookError(say(wording, folder=shown(folder)))


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """In their order. The page comes last, so that it never names a file that is not there yet."""
    for name, data in files.items():
        if not ((folder / name).is_file() and (folder / name).read_bytes() == data):
            write_whole(folder / name, data)
    for path in (folder / FOLDER).iterdir():
        if OURS.fullmatch(path.name) and f"{FOLDER}/{path.name}" not in files:
            path.unlink()


def _may_stay(path: Path) -> bool:
    """A host's settings, such as .git or CNAME, and what a build that was cut short has left."""
    if path.name == FOLDER and path.is_dir():
        return all(OURS.fullmatch(file.name) or file.name.startswith(".") for file in path.iterdir())
    return path.name.startswith(".") or path.name in ("CNAME", "offline.js")
