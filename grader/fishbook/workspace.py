"""A folder of chapter files. The files are all there is: they say which chapters were chosen, and how far one is."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fishbook import paths, stubs
from fishbook.engine import catalog
from fishbook.engine.exercise import Chapter
from fishbook.engine.marking import Marker
from fishbook.engine.work import Work
from fishbook.errors import FishbookError


class Workspace(NamedTuple):
    folder: Path  # the one that holds the chapter files

    @classmethod
    def around(cls, start: Path) -> "Workspace | None":
        folders = (folder for above in (start, *start.parents) for folder in (above, above / "exercises"))
        return next((cls(folder) for folder in folders if (folder / paths.MARKER).is_file()), None)

    @classmethod
    def here(cls) -> "Workspace":
        workspace = cls.around(Path.cwd())
        if workspace is None or not workspace.chapters:
            raise FishbookError("There are no exercises here. Go to your workspace, or make one: fishbook init FOLDER")
        return workspace

    @property
    def chapters(self) -> list[Chapter]:
        return [catalog.chapter(id) for id, name in catalog.file_names().items() if (self.folder / name).is_file()]

    def path(self, chapter: Chapter) -> Path:
        return self.folder / chapter.file_name

    def misnamed(self) -> list[str]:
        """A chapter whose file was renamed would otherwise vanish without a word."""
        absent = [name for name in catalog.file_names().values() if not (self.folder / name).is_file()]
        strays = [(path.name, name) for name in absent for path in self.folder.glob(f"{name[:-3]}*")]
        return [f"{stray} is not checked. To have it checked, name it {name}." for stray, name in strays]

    def work(self, marker: Marker | None = None) -> Work:
        """The files as they are now. After a save, ask again."""
        chapters = self.chapters
        return Work(marker or Marker(), map(self.path, chapters), chapters)

    def add(self, chapters: Sequence[Chapter]) -> list[Chapter]:
        """Write the stubs of those chapters that are not there yet, and return them."""
        present = self.chapters
        new = [chapter for chapter in chapters if chapter not in present]
        files = {self.path(chapter): stubs.stub_text(chapter, present + new) for chapter in new}
        if not (self.folder / paths.MARKER).exists():
            files[self.folder / paths.MARKER] = (paths.SOLUTIONS / paths.MARKER).read_text(encoding="utf-8")
        self.folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
        return new
