"""Find a workspace's files among the zips and .py files that a learner has chosen. Nothing is unpacked to disk."""

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from fishbook.authoring import Chapter, FishbookError, Words, listed, say
from fishbook.basics import language, paths
from fishbook.submissions.entries import MB, Entry, Refused
from fishbook.submissions.names import is_garbled, readable
from fishbook.submissions.zips import open_zip
from fishbook.workspace.folders import LeftOut, is_code, left_out_as
from fishbook.workspace.packs import installed_catalog

MAX_CHOSEN = 200 * MB  # a zip may have a virtual environment in it
MAX_LISTING = 8 * MB  # about 50,000 files
MAX_DEPTH = 8
MAX_SMALL_FILE = 1 * MB  # for the kit's own records
MOST_LISTED = 5
SOLUTIONS = "solutions"

TOO_LARGE = say(
    "These files are larger than {size} MB in all. Zip only the folder named exercises, and open that.",
    size=MAX_CHOSEN // MB,
)


class Folder(NamedTuple):
    entry: Entry
    way: Sequence[Entry] = ()  # the folders above it, from the zip itself down

    def path_of(self, name: str) -> str:
        return "/".join([*(folder.name for folder in (*self.way, self.entry) if folder.name), name])

    def small_file(self, name: str) -> bytes:
        """Empty if it is absent, or cannot be read."""
        if (file := self.entry.child(name)) and file.size <= MAX_SMALL_FILE:
            with suppress(Refused):
                return file.read()
        return b""

    def left_beside_it(self) -> list[str]:
        """The names of what lies in the folders above, the nearest first."""
        others = (entry for above in reversed(self.way) for entry in Folder(above).contents())
        return [entry.name for entry in others if entry not in (*self.way, self.entry) and entry.name != "tox.ini"]

    def contents(self) -> list[Entry]:
        """Less what a tool or the system has put there."""
        return [e for e in self.entry.children() if left_out_as(e.name, self.entry.has) is not LeftOut.CLUTTER]


class _Chosen(Entry):
    def __init__(self, name: str, encoded: str) -> None:
        self.key = self.name = readable(name)
        self.size = len(encoded) * 3 // 4
        self._encoded = encoded

    def read(self) -> bytes:
        return base64.b64decode(self._encoded)


class _LooseFiles(Entry):
    """Those that were chosen together count as one folder."""

    key = name = ""
    is_folder = True

    def __init__(self, files: Sequence[Entry]) -> None:
        self._files = {file.key: file for file in files}

    def children(self) -> list[Entry]:
        return list(self._files.values())

    def child(self, key: str) -> Entry | None:
        return self._files.get(key)


def chapter_of(name: str) -> Chapter | None:
    """Also under a name such as `ch03_network (1).py` or `Copy of ch03_network.py`."""
    named = [chapter for chapter in installed_catalog().chapters if chapter.module_name.lower() in name.lower()]
    return max(named, key=lambda chapter: len(chapter.module_name), default=None) if is_python(name) else None


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def folders_in(uploads: Mapping[str, str], chapters: Sequence[Chapter]) -> list[Folder]:
    """The loose files as one folder, and the folder of chapter files in each zip. One has a file of `chapters`."""
    chosen = [_Chosen(name, encoded) for name, encoded in uploads.items()]
    if sum(file.size for file in chosen) > MAX_CHOSEN:
        raise FishbookError(TOO_LARGE)
    loose = [file for file in chosen if not file.is_zip]
    zips = [_unzipped(file) for file in chosen if file.is_zip]
    folders = [Folder(_LooseFiles(loose)), *map(_workspace_in, zips)]
    names = [entry.name for folder in folders for entry in folder.contents()]
    if not any(chapter_of(name) in chapters for name in names):
        if any(_has_solutions(top, chapters) for top in zips):
            wording = "The folder named solutions is never opened. Zip the folder named exercises, and open that."
            raise FishbookError(say(wording), say("Nothing was changed."))
        raise FishbookError(*_why_not(names, loose, chapters))
    return folders


def _has_solutions(folder: Entry, chapters: Sequence[Chapter], depth: int = MAX_DEPTH) -> bool:
    inside = Folder(folder).contents()
    if folder.name.lower() == SOLUTIONS:
        return any(chapter_of(entry.name) in chapters for entry in inside)
    return depth > 0 and any(_has_solutions(entry, chapters, depth - 1) for entry in inside if entry.is_folder)


def _why_not(names: Sequence[str], loose: Sequence[Entry], chapters: Sequence[Chapter]) -> list[Words]:
    wanted = listed([chapter.file_name for chapter in chapters])
    why: list[Words] = [say("No chapter file of this site was found. It opens these: {names}.", names=wanted)]
    if notebooks := [name for name in names if is_code(name) and not is_python(name)]:
        wording = "A notebook cannot be opened here: {names}. Copy your answers from it into the editor."
        why = [say(wording, names=listed(notebooks, MOST_LISTED))]
    elif others := [file.name for file in loose if not is_python(file.name)]:
        wording = "Only .zip and .py files can be opened, and not {names}. Choose the chapter files, or a .zip of them."
        why = [say(wording, names=listed(others, MOST_LISTED))]
    return [*why, say("Nothing was changed.")]


def _unzipped(file: Entry) -> Entry:
    try:
        folder = open_zip(file, "utf-8", MAX_LISTING)
        if any(is_garbled(path) for path, _ in folder.members):  # Windows writes names in the system's code page
            return open_zip(file, language.CODE_PAGES.get(language.current(), "cp437"), MAX_LISTING)
        return folder
    except Refused as refusal:
        raise FishbookError(refusal.about([file.name]), say("Nothing was changed.")) from refusal


def _workspace_in(top: Entry) -> Folder:
    """The least deep folder with chapter files, and of those, one that `fishbook init` made. Failing that, the top."""
    level, without_settings = [Folder(top)], list[Folder]()
    for _ in range(MAX_DEPTH):
        holders = [folder for folder in level if _holds_work(folder)]
        if workspaces := [folder for folder in holders if folder.entry.has(paths.WORKSPACE_FILE)]:
            return _the_only(workspaces, top)
        without_settings = without_settings or holders
        level = [
            Folder(entry, [*folder.way, folder.entry])
            for folder in level
            for entry in folder.entry.children()
            if entry.is_folder and not left_out_as(entry.name, folder.entry.has)
        ]
    return _the_only(without_settings or [Folder(top)], top)


def _holds_work(folder: Folder) -> bool:
    is_the_kits = folder.entry.name.lower() == SOLUTIONS
    return not is_the_kits and any(chapter_of(entry.name) for entry in folder.contents())


def _the_only(folders: Sequence[Folder], top: Entry) -> Folder:
    if named := [folder for folder in folders if folder.entry.name == "exercises"]:  # and not `exercises - Copy`
        folders = named
    if len(folders) > 1:
        wording = "{file} holds more than one workspace: {folders}. Zip only the one that you want, and open that."
        found = listed([folder.path_of("").removeprefix(f"{top.name}/") for folder in folders], MOST_LISTED)
        raise FishbookError(say(wording, file=top.name, folders=found), say("Nothing was changed."))
    return folders[0]
