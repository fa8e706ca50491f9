"""The learner's parts, written out as a real workspace, so that the engine sees what it would see on a disk."""

import json
import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from fishbook.authoring import Chapter
from fishbook.basics import language, translations
from fishbook.basics.words import Place
from fishbook.engine import Checker, CodeFiles, Memory, Work
from fishbook.site import layout, parts
from fishbook.site.worker.running import WatchedRunner
from fishbook.workspace.folder import Workspace
from fishbook.workspace.packs import installed_catalog

OTHER_FILE = "file/"  # starts the id of a file that came with an opened workspace


class PartLine(NamedTuple):
    part: str
    line: int  # within the part, from 1


class SiteFiles:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.texts: Mapping[str, str] = {}  # what the page keeps: the parts that the learner has changed, and more
        self.stubs: dict[str, str] = {}  # every part's, in the present language
        self._language = ""
        self._learnt: set[str] = set()
        self._stubs_by_file: dict[str, dict[str, str]] = {}
        self._written: dict[str, str] = {}  # by file name
        self._memory = Memory(on_new=lambda key, entry: None)
        self.runner = WatchedRunner(self._memory)

    def speak(self, code: str) -> None:
        if code != self._language:
            found = self._learn(code)
            self._language, self._stubs_by_file = language.use(code), found["stubs"]
            self.stubs = {id: stub for stubs in found["stubs"].values() for id, stub in stubs.items()}
            del self.stubs[parts.ENDING]
            self._memory.entries.clear()  # an example is laid out for the language that it was made in

    def learn_every_language(self) -> None:
        """To know the kit's docstrings in a part that was written in another."""
        for code in language.NAMES.keys() - self._learnt:
            self._learn(code)

    def _learn(self, code: str) -> Any:
        found = json.loads(Path(layout.language_file(code)).read_bytes())
        translations.add_entries(code, found["translations"])
        self._learnt.add(code)
        return found

    @property
    def chapters(self) -> list[Chapter]:
        """Those that the page shows. The workspace may have more, which came with an opened one."""
        return [chapter for chapter in installed_catalog().chapters if chapter.file_name in self._stubs_by_file]

    def stubs_of(self, chapter: Chapter) -> dict[str, str]:
        return self._stubs_by_file[chapter.file_name]

    def write(self, texts: Mapping[str, str]) -> None:
        """A file that is unchanged is left alone, so that its verdicts are remembered."""
        self.texts = texts
        others = {id.removeprefix(OTHER_FILE): text for id, text in texts.items() if is_other_file(id)}
        files = others | {name: parts.joined(self._parts_of(name).values()) for name in self._stubs_by_file}
        for name in self._written.keys() | files.keys():
            if self._written.get(name) != files.get(name):
                path = self.workspace.folder / name
                path.unlink(missing_ok=True)  # a new file has a new stamp, even within the same millisecond
                if name in files:
                    path.write_bytes(encoded(files[name]))
        self._written = files

    def work(self) -> Work:
        chapters = self.chapters
        checker = Checker(CodeFiles(installed_catalog()), runner=self.runner)
        return Work(checker, map(self.workspace.path, chapters), chapters, self._memory)

    def part_with(self, place: Place) -> PartLine | None:
        """None for a line that no editor shows."""
        for id, span in parts.spans(self._parts_of(PurePath(place.file).name)).items():
            if place.line - 1 in span and id != parts.ENDING:
                return PartLine(id, place.line - span.start)
        return None

    def _parts_of(self, file_name: str) -> dict[str, str]:
        return {id: self.texts.get(id, stub) for id, stub in self._stubs_by_file.get(file_name, {}).items()}


def is_other_file(id: str) -> bool:
    """Only a module can be, under a name that every system allows."""
    return re.fullmatch(rf"{OTHER_FILE}\w[\w .()-]{{0,60}}\.py", id) is not None


def encoded(text: str) -> bytes:
    """Half of a character, which JavaScript's text can hold, becomes a question mark."""
    return text.encode(errors="replace")
