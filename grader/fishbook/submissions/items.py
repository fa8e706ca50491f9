"""Files and folders, with one interface whether they lie on disk or in a zip."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fishbook.submissions.names import readable

MB = 2**20
LINK = "a link, which is never followed"
_WINDOWS_JUNCTION = 0xA0000003


class Refused(Exception):
    """One file or folder cannot be read. The text gives the cause, as in "Not read (the cause)"."""


class Item:
    key: str  # What the folder that holds it knows it by.
    name: str
    size = 0
    is_folder = False
    points_outside = False
    refusal = ""

    def children(self) -> list["Item"]:
        return []

    def child(self, key: str) -> "Item | None":
        """One thing in this folder, found without going through the rest."""
        return None

    def read(self) -> bytes:
        """The content of this file: never more than `size` bytes."""
        raise Refused("not a file")

    def find(self, *keys: str) -> "Item | None":
        item: Item | None = self
        for key in keys:
            item = item.child(key) if item and item.is_folder else None
        return item

    def has(self, path: str) -> bool:
        return self.find(*path.split("/")) is not None

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")


class OnDisk(Item):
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
            self.refusal = "not an ordinary file"

    def children(self) -> list[Item]:
        try:
            return [OnDisk(self.path / key) for key in sorted(os.listdir(self.path))]
        except OSError as error:
            raise Refused(_cause(error)) from error

    def child(self, key: str) -> Item | None:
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


def _cause(error: OSError) -> str:
    return f"the system says: {error.strerror}"
