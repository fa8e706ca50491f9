"""Know when a verdict still holds, so that a save costs only the checks that it can have changed.

A verdict depends on the statements that set the names that the code asked for, on whether a script could meddle with
them, on which modules were found, and on any data files that were opened. While those stay, so does the verdict.
"""

import hashlib
from collections.abc import Callable
from pathlib import PurePath
from typing import TypedDict

from fishbook.engine import catalog
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.program import meddling_by
from fishbook.engine.load.source import Source
from fishbook.engine.load.statement import Statement
from fishbook.watch.saves import Stamp, stamp

EVERYTHING = ""  # in place of a name: the file was run in full


class Footprint(TypedDict):
    names: dict[str, list[str]]  # each file of code that was read, and the names that were looked up in it
    modules: list[str]  # where an import looked
    data: list[str]  # other files that were opened


class TracingFiles(CodeFiles):
    """The files at one moment. It notes what is asked of them in `footprint`."""

    def __init__(self, on_first_use: Callable[[str, Stamp], None]) -> None:
        super().__init__()
        self._on_first_use = on_first_use
        self._stamps: dict[str, Stamp] = {}
        self.start_footprint()

    def start_footprint(self) -> None:
        self.footprint = Footprint(names={}, modules=[], data=[])
        self._imported_by.clear()  # or the files behind an import would not be asked for again

    def note_lookup(self, source: Source, name: str | None) -> None:
        _note(self.footprint["names"].setdefault(str(source.path), []), name or EVERYTHING)

    def source(self, path: PurePath) -> Source:
        self._stamp(str(path))
        self.footprint["names"].setdefault(str(path), [])
        return super().source(path)

    def module_source(self, module: PurePath) -> Source | None:
        self._kinds_of(str(module))
        _note(self.footprint["modules"], str(module))
        return super().module_source(module)

    def opened(self, path: str) -> None:
        self._stamp(path)
        _note(self.footprint["data"], path)

    def digest(self, footprint: Footprint, whole_files: bool) -> str:
        """Changes when anything in the footprint does. A message may quote any line, so it needs `whole_files`."""
        parts: list[object] = [self._kinds_of(module) for module in footprint["modules"]]
        parts += [self._stamp(path) for path in footprint["data"]]
        asked = {self.source(PurePath(path)): names for path, names in list(footprint["names"].items())}
        meddling, every_name = meddling_by(asked), sorted({name for names in asked.values() for name in names})
        parts += [(meddling.may_change(name), meddling.may_change(name, is_constant=True)) for name in every_name]
        for source, names in asked.items():
            path = str(source.path)
            # With its stamp, so that saving again also tries again, as after installing a missing package.
            whole = [self._stamp(path), *(cell.text for cell in source.cells.values())]
            parts += [source.problem, whole if whole_files else _relevant(source, set(names))]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def _kinds_of(self, module: str) -> list[bool]:
        return [self._stamp(module + ending) is not None for ending in (".py", "/__init__.py", "")]

    def _stamp(self, path: str) -> Stamp:
        if path not in self._stamps:  # taken before the file is read, so that no save can slip in between
            self._stamps[path] = stamp(path)
            self._on_first_use(path, self._stamps[path])
        return self._stamps[path]


def _note(items: list[str], item: str) -> None:
    if item not in items:
        items.append(item)


def _relevant(source: Source, names: set[str]) -> list[object]:
    exercise_names = {catalog.spelling(name) for exercise in catalog.exercises() for name in exercise.names}
    # The reference stands in for an exercise without looking its name up, as long as it is defined.
    defined = [
        (name, found.is_class)
        for name, found in source.definitions.items()
        if catalog.spelling(name) in exercise_names or name in names
    ]
    statements = [s for s in source.statements if EVERYTHING in names or s.is_import or s.sets & {"*", *names}]
    texts = [(statement.role.name, text_of(statement)) for statement in statements]
    return [defined, texts, source.import_folders, sorted(source.spare_globals & names)]


def text_of(statement: Statement) -> str:
    node = statement.node
    if isinstance(node, Broken):
        return f"{node.text} {node.error.text}"
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(statement.cell.text.split("\n")[first - 1 : node.end_lineno])
