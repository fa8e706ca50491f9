"""The files as checked code sees them: the real ones, with its own changes laid over them."""

import errno
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from fishbook.basics.words import Message
from fishbook.engine.guard.refusal import SYSTEM, Refused
from fishbook.engine.guard.scratch import LIMIT, Scratch


class Overlay:
    """A `name` is a path as the code gives it. A `path` is absolute, and says where the code believes a file to be."""

    def __init__(self, folder: Path, is_open: bool = True) -> None:
        self.is_open = is_open
        self.scratch = Scratch()
        self.after_import: Callable[[], None] | None = None
        self.refusal: Refused | None = None  # the latest
        self.has_read_own_file = False
        self.was_needed = False  # the code has used a file or the system, or imported a module with which it could
        self._first_folders = [str(folder)]
        with suppress(OSError):  # the user's working folder may have been deleted
            self._first_folders.append(os.getcwd())
        self._folders = self._first_folders  # where a relative name is looked for
        self._moved: dict[str, str | None] = {}  # the real file or folder behind a path; None once it is removed
        self._variables: dict[str, str | None] = {}  # the environment's, as they were
        self._has_moved_in = False

    def refuse(self, action: Message) -> Refused:
        self.refusal = Refused(action)
        return Refused(action)  # another one, as the one that is raised comes to hold the code's frames

    def remember_variable(self, name: str) -> None:
        if not self.is_open:
            raise self.refuse(SYSTEM)
        self._variables.setdefault(name, os.environ.get(name))

    def close(self) -> None:
        self.is_open = False
        if self._has_moved_in:
            self._has_moved_in = False
            os.chdir(self._first_folders[-1])
        self.scratch.remove()
        for name, value in self._variables.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    def move_in(self) -> None:
        """Make the scratch folder the real working folder, for a package whose C code may write files unheard.

        All threads share one working folder, so this is not done where there are others, as in a notebook.
        """
        if not self._has_moved_in and threading.active_count() == 1 and len(self._first_folders) == 2:
            os.chdir(self.temporary_folder())
            self._has_moved_in = True

    @contextmanager
    def moved_out(self) -> Iterator[None]:
        if not self._has_moved_in:
            yield
            return
        self._has_moved_in = False
        try:
            with chdir(self._first_folders[-1]):
                yield
        finally:
            self._has_moved_in = True

    def working_folder(self) -> str:
        return next((folder for folder in self._folders if os.path.isdir(self._find(folder))), self._folders[-1])

    def change_folder(self, name: str) -> None:
        if not os.path.isdir(self.to_read(name)):
            raise _error(errno.ENOENT, name)
        self._folders = [self.path_of(name)]

    def temporary_folder(self) -> str:
        folder = os.path.join(self.scratch.make(), "temporary")
        os.makedirs(folder, exist_ok=True)
        return folder

    def path_of(self, name: str) -> str:
        """In the first folder that has the file, or else in the first where it could be made."""
        paths = [os.path.abspath(os.path.join(folder, name)) for folder in self._folders]
        if paths[0] == paths[-1]:
            return paths[0]
        found = [path for path in paths if self._exists(path)]
        return (found or [path for path in paths if self._exists(os.path.dirname(path))] or paths)[0]

    def to_read(self, name: str) -> str:
        if name in ("", os.devnull):
            return name
        path = self.path_of(name)
        self.has_read_own_file |= _is_in(path, self._first_folders[0])
        return self._find(path)

    def to_write(self, name: str, keep: bool = True) -> str:
        """The file's copy in the scratch folder. Without `keep`, it is about to be emptied anyway."""
        if name == os.devnull or self.scratch.is_full():
            return os.devnull
        path = self.path_of(name)
        source, copy = self._find(path), self._prepare(path)
        if os.path.isdir(source):
            os.makedirs(copy, exist_ok=True)
        elif keep and source != copy and os.path.isfile(source) and os.path.getsize(source) <= LIMIT:
            shutil.copyfile(source, copy)
        return copy

    def make_folder(self, name: str) -> None:
        if self._exists(path := self.path_of(name)):
            raise _error(errno.EEXIST, name)
        if not self.scratch.is_full():
            os.mkdir(self._prepare(path))

    def remove(self, name: str) -> None:
        """A file, or a folder with all that is in it."""
        self._forget(self._existing(name))

    def rename(self, name: str, new_name: str) -> None:
        path, new_path = self._existing(name), self.path_of(new_name)
        if path == new_path:
            return
        self._forget(new_path)
        if os.path.lexists(copy := self.scratch.place_of(path)):
            shutil.move(copy, self._prepare(new_path), shutil.copyfile)
        inside = {new_path + old[len(path) :]: real for old, real in self._moved.items() if _is_in(old, path)}
        self._moved |= {new_path: self._real(path), **inside}
        self._forget(path)

    def names_in(self, name: str) -> list[str]:
        path = self.path_of(name)
        names = os.listdir(self._find(path))
        if not (self.scratch.folder or self._moved):
            return names
        if os.path.isdir(copy := self.scratch.place_of(path)):
            names += os.listdir(copy)
        names += [os.path.basename(moved) for moved in self._moved if os.path.dirname(moved) == path]
        paths = {name: os.path.join(path, name) for name in names}
        return [name for name, path in paths.items() if self._exists(path) and path != self.scratch.folder]

    def _find(self, path: str) -> str:
        """The copy if there is one, and otherwise the real file."""
        real = self._real(path)
        if real is None:
            return self.scratch.place_of(path)
        if self.scratch.folder:
            copy = self.scratch.place_of(path)
            if os.path.isfile(copy) or (os.path.isdir(copy) and not os.path.isdir(real)):
                return copy
        return real

    def _real(self, path: str) -> str | None:
        nearest = max((moved for moved in self._moved if _is_in(path, moved)), key=len, default=None)
        if nearest is None:
            return path
        real = self._moved[nearest]
        return real and real + path[len(nearest) :]

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._find(path))

    def _existing(self, name: str) -> str:
        if not self._exists(path := self.path_of(name)):
            raise _error(errno.ENOENT, name)
        return path

    def _prepare(self, path: str) -> str:
        """Missing folders are made: the code may have been written on another computer, which had them."""
        copy = self.scratch.place_of(path)
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        return copy

    def _forget(self, path: str) -> None:
        copy = self.scratch.place_of(path)
        if os.path.isdir(copy):
            shutil.rmtree(copy)
        elif os.path.lexists(copy):
            os.remove(copy)
        self._moved = {old: real for old, real in self._moved.items() if not _is_in(old, path)}
        if not self.scratch.holds(path) and os.path.lexists(self._real(path) or ""):
            self._moved[path] = None


def _is_in(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder.rstrip(os.sep) + os.sep))


def _error(number: int, name: str) -> OSError:
    return OSError(number, os.strerror(number), name)
