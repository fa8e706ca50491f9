"""Remember a verdict while what it depended on is unchanged, so that a save costs only the checks that it can affect.

A verdict depends on the statements that set the names that the code asked for, on whether a script could meddle with
them, on which modules were found, and on any data files that were opened.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import Any

from fishbook.authoring import Exercise, Words
from fishbook.engine.catalog import spelling
from fishbook.engine.load.files import WHOLE_FILE, CodeFiles, Footprint
from fishbook.engine.load.program import meddling_by
from fishbook.engine.load.source import Source
from fishbook.engine.packing import pack_result, unpack_result
from fishbook.engine.results import Result
from fishbook.engine.run.frames import learner_frames

_checking: set["Memory"] = set()  # those with a check under way


class Memory:
    """Hand it to each `Work` on the same files on disk, with the same seed. The code must run in this process.

    `entries` is JSON data, so another process can take it over. `on_new` is told of each entry that is added.
    """

    def __init__(self, on_new: Callable[[str, Any], None]) -> None:
        self.entries: dict[str, Any] = {}
        self._on_new = on_new
        self._written: set[str] = set()
        # These three belong to the check that is under way.
        self._code_files: CodeFiles | None = None
        self._notes: list[Words] = []
        self._will_keep = True
        _listen()

    def recall(self, code_files: CodeFiles, key: str, check: Callable[[], Result], line: int | None = None) -> Result:
        """What `check` would return. `line` is where the answer starts now, since it may have moved."""
        if entry := self.entries.get(key):
            footprint, whole_files, digest, packed = entry
            if _digest(code_files, footprint, whole_files) == digest:
                result = unpack_result(packed, code_files.catalog)
                result.line = line
                return result

        self._code_files, self._notes, self._will_keep = code_files, [], True
        _checking.add(self)
        try:
            with code_files.recording() as footprint:
                result = check()
        finally:
            self._code_files = None
            _checking.discard(self)
        # A message or a note may quote any line.
        whole_files = result.status != "passed" or (isinstance(result.item, Exercise) and bool(result.notes))
        result.notes += dict.fromkeys(self._notes)
        if self._will_keep:
            digest = _digest(code_files, footprint, whole_files)
            self.entries[key] = [footprint, whole_files, digest, pack_result(result)]
            self._on_new(key, self.entries[key])
        return result

    def add_note(self, note: Words) -> None:
        """For a runner: give the verdict that is under way a note, which is remembered with it."""
        self._notes.append(note)

    def do_not_keep(self) -> None:
        """For a runner that did not run the code here, so that nobody knows what this verdict depends on."""
        self._will_keep = False

    def note_opened(self, path: str, flags: int) -> None:
        """A file that the learner's code writes itself is no news."""
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(path)
        is_code = path.endswith((".py", ".pyc")) or "site-packages" in path
        if self._code_files and not is_code and path not in self._written and learner_frames(sys._getframe()):
            self._code_files.note_data_file(path)


@cache
def _listen() -> None:
    """Once for the process: a hook cannot be taken away, and each one slows all that runs after it."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(arguments[0], str | os.PathLike):
        for memory in list(_checking):  # a thread of the learner's may get here just as a check ends
            memory.note_opened(os.path.abspath(arguments[0]), arguments[2])


def _digest(code_files: CodeFiles, footprint: Footprint, whole_files: bool) -> str:
    """Changes when anything in the footprint does."""
    parts: list[object] = [code_files.module_kinds(module) for module in footprint["modules"]]
    parts += [code_files.stamp(path) for path in footprint["data"]]
    asked = {code_files.source(PurePath(path)): names for path, names in footprint["names"].items()}
    meddling = meddling_by(asked)
    for name in sorted({name for names in asked.values() for name in names}):
        parts.append((meddling.may_change(name), meddling.may_change(name, is_constant=True)))
    exercise_names = {spelling(name) for exercise in code_files.catalog.exercises for name in exercise.names}
    for source, names in asked.items():
        parts.append(source.problem)
        if whole_files:
            # With its stamp, so that saving again also tries again, as after installing a missing package.
            parts.append([code_files.stamp(str(source.path)), *(cell.text for cell in source.cells.values())])
        else:
            parts.append(_relevant(source, set(names), exercise_names))
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _relevant(source: Source, names: set[str], exercise_names: set[str]) -> list[object]:
    # The reference stands in for an exercise without looking its name up, as long as it is defined.
    defined = [
        (name, found.is_class)
        for name, found in source.definitions.items()
        if spelling(name) in exercise_names or name in names
    ]
    statements = [s for s in source.statements if WHOLE_FILE in names or s.is_import or s.sets & {"*", *names}]
    texts = [(statement.role.name, statement.text) for statement in statements]
    return [defined, texts, source.import_folders, sorted(source.spare_globals & names)]
