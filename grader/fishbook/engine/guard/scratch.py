"""The folder that takes all that checked code writes. It is made on first use, and cannot grow without end."""

import io
import os
import re
import sys
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

LIMIT = 100 * 2**20  # bytes; what is written beyond it is dropped
SECONDS_BETWEEN_MEASURES = 0.01


class Scratch:
    def __init__(self) -> None:
        self.folder = ""  # none yet
        self._files: weakref.WeakSet[io.FileIO] = weakref.WeakSet()
        self._descriptors: dict[int, os.stat_result] = {}
        self._is_full = False
        self._measure_at = 0.0

    def make(self) -> str:
        if not self.folder:
            import tempfile

            self.folder = os.path.realpath(tempfile.mkdtemp(prefix="fishbook-"))
        return self.folder

    def holds(self, path: str) -> bool:
        return bool(self.folder) and os.path.normpath(path).startswith(self.folder + os.sep)

    def place_of(self, path: str) -> str:
        """Where the copy of a file belongs. `path` is absolute, and has no `..` in it."""
        if self.holds(path):
            return path
        drive, rest = os.path.splitdrive(path)
        return os.path.join(self.make(), re.sub(r"\W", "", drive) or "root", rest.lstrip(os.sep))

    def is_full(self) -> bool:
        from fishbook.basics.scratch import is_larger_than

        if self.folder and time.monotonic() >= self._measure_at:
            self._is_full = is_larger_than(Path(self.folder), LIMIT)
            self._measure_at = time.monotonic() + SECONDS_BETWEEN_MEASURES
        return self._is_full

    def has_room(self, descriptor: int, size: int) -> bool:
        # The file's own size counts as well: it may have been deleted, and still be open.
        return os.fstat(descriptor).st_size + size <= LIMIT and not self.is_full()

    def watch(self, file: io.FileIO) -> None:
        """Look at the size before each write to this file."""
        self._files.add(file)
        reference = weakref.ref(file)  # or the file would keep itself alive, and stay open

        def write(data: Any) -> int:
            if (file := reference()) is None:  # it is being collected, with the last of its buffer
                return os.write(descriptor, data)
            if not self.has_room(descriptor, memoryview(data).nbytes):
                _cut_off(descriptor)
            return io.FileIO.write(file, data)

        descriptor = file.fileno()
        file.write = write  # type: ignore[method-assign]

    def note_descriptor(self, descriptor: int) -> None:
        if os.name == "nt":  # elsewhere, a file that is left open hinders nothing
            self._descriptors[descriptor] = os.fstat(descriptor)

    def remove(self) -> None:
        if not self.folder:
            return
        from fishbook.basics.scratch import remove

        self._forget_log_files()
        for file in list(self._files):
            if not file.closed:
                _cut_off(file.fileno())  # Windows cannot remove a file that is open
        for descriptor, opened in self._descriptors.items():
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), opened):
                    _cut_off(descriptor)
        folder, self.folder, self._is_full = self.folder, "", False
        remove(Path(folder))

    def _forget_log_files(self) -> None:
        """Or a notebook's own logging.basicConfig would later find that it has nothing to do."""
        if logging := sys.modules.get("logging"):
            for logger in (logging.root, *logging.root.manager.loggerDict.values()):
                for handler in list(getattr(logger, "handlers", [])):
                    with suppress(AttributeError):
                        if handler.stream.buffer.raw in self._files:
                            logger.removeHandler(handler)


def _cut_off(descriptor: int) -> None:
    """From now on the file's writes go nowhere, even those that C code makes."""
    with open(os.devnull, "r+b", buffering=0) as nowhere:
        os.dup2(nowhere.fileno(), descriptor, inheritable=False)
