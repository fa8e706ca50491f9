"""Files and folders, with one interface whether they lie on disk or in a zip."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fishbook.basics.words import Message, listed, say
from fishbook.submissions.names import readable

MB = 2**20
LINK = say("Not read (a link, which is never followed): {paths}.")
NOT_A_FILE = say("Not read (not an ordinary file): {paths}.")
_WINDOWS_JUNCTION = 0xA0000003


class Refused(Exception):
    """A file or folder cannot be read. The sentence says why, and `about` fills in its gap for the {paths}."""

    def __init__(self, sentence: Message) -> None:
        super().__init__(sentence)
        self.sentence = sentence


def about(sentence: Message, paths: Iterable[str], most: int = 20) -> Message:
    """One sentence serves all the files that share a fate, so their paths are filled in last."""
    return sentence._replace(values=(*sentence.values, ("paths", listed(sorted(paths), most))))


class Entry:
    """A file or a folder."""

    key: str  # What the folder that holds it knows it by.
    name: str
    size = 0
    is_folder = False
    points_outside = False
    refusal: Message | None = None  # as in `Refused`

    def children(self) -> list["Entry"]:
        return []

    def child(self, key: str) -> "Entry | None":
        """One thing in this folder, found without going through the rest."""
        return None

    def read(self) -> bytes:
        """The content of this file: never more than `size` bytes."""
        raise Refused(NOT_A_FILE)

    def find(self, *keys: str) -> "Entry | None":
        entry: Entry | None = self
        for key in keys:
            entry = entry.child(key) if entry and entry.is_folder else None
        return entry

    def has(self, path: str) -> bool:
        return self.find(*path.split("/")) is not None

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")


class OnDisk(Entry):
    def __init__(self, path: Path) -> None:
        self.path, self.key, self.name = path, path.name, readable(path.name)
        try:
            status = path.lstat()
        except OSError as error:
            self.refusal = _cause(error)
            return
        if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
            self.refusal = LINK
        elif stat.S_ISDIR(status.st_mode):
            self.is_folder = True
        elif stat.S_ISREG(status.st_mode):
            self.size = status.st_size
        else:
            self.refusal = NOT_A_FILE

    def children(self) -> list[Entry]:
        try:
            return [OnDisk(self.path / key) for key in sorted(os.listdir(self.path))]
        except OSError as error:
            raise Refused(_cause(error)) from error

    def child(self, key: str) -> Entry | None:
        return OnDisk(self.path / key) if os.path.lexists(self.path / key) else None

    def read(self) -> bytes:
        with self.open() as file:
            return file.read(self.size)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb") as file:
                yield file
        except OSError as error:
            raise Refused(_cause(error)) from error


def _cause(error: OSError) -> Message:
    return say("Not read (the system says: {error}): {paths}.", error=str(error.strerror))
