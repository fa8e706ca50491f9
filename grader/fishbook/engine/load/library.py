"""The files that a run may use, each parsed once: on disk for a learner, in memory for a student's submission."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from fishbook.engine import catalog
from fishbook.engine.load import reading
from fishbook.engine.load.source import Source

FOLDERS_UP = 3  # readers reach shared code with sys.path.append(os.pardir), which is never run


class Library:
    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        """With `files` (path to contents) the disk is never read."""
        self._files = None if files is None else {PurePath(name): data for name, data in files.items()}
        self._sources: dict[PurePath, Source] = {}

    def add(self, source: Source) -> None:
        self._sources[source.path] = source

    def source(self, path: PurePath) -> Source:
        if path not in self._sources:
            try:
                self.add(Source(path, reading.read(path.name, self._contents(path))))
            except reading.Unreadable as problem:
                self.add(Source(path, reading.Document([]), f"{path.name} {problem}"))
        return self._sources[path]

    def module_source(self, module: PurePath) -> Source | None:
        """The file of a module or package, given as a path without `.py`."""
        candidates = (module.parent / f"{module.name}.py", module / "__init__.py")
        return next((self.source(path) for path in candidates if self._is_file(path)), None)

    def has_module(self, module: PurePath) -> bool:
        if self.module_source(module):
            return True
        return Path(module).is_dir() if self._files is None else any(module in path.parents for path in self._files)

    def folder_with(self, dotted_name: str, importer: Source) -> PurePath | None:
        """The nearest folder from which `import dotted_name` would find one of the reader's own files."""
        folders = [importer.path.parent, *importer.import_folders, *importer.path.parents[1 : FOLDERS_UP + 1]]
        parts = dotted_name.split(".")
        return next((folder for folder in folders if self.module_source(folder.joinpath(*parts))), None)

    def _is_file(self, path: PurePath) -> bool:
        return Path(path).is_file() if self._files is None else path in self._files

    def _contents(self, path: PurePath) -> bytes:
        if self._files is not None:
            return self._files[path]
        try:
            with open(path, "rb") as file:
                return file.read(min(Path(path).stat().st_size, reading.NOTEBOOK_LIMIT + 1))
        except OSError as error:
            raise reading.Unreadable(f"cannot be opened: {error.strerror}.") from error


def chapter_id_of(path: PurePath, library: Library) -> str | None:
    """The chapter that a file or notebook of the kit belongs to, also under a name such as `ch03_network (1).py`."""
    for chapter_id, file_name in catalog.file_names().items():
        if path.name.startswith(file_name.removesuffix(".py")):
            return chapter_id
    chapter_id = library.source(path).course_chapter_id or ""
    return chapter_id if chapter_id in list(catalog.file_names()) else None
