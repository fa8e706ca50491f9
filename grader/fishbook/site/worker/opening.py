"""What opening a workspace changes in the browser. A stub never takes the place of work."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from fishbook.authoring import Chapter, FishbookError, Words, listed, say
from fishbook.basics import language, paths
from fishbook.basics.text import as_text
from fishbook.engine import Source, is_answered_in
from fishbook.site.parts import ENDING, joined, stub_parts
from fishbook.site.worker import earlier_work, helpers, seams
from fishbook.site.worker.cutting import ChapterText
from fishbook.site.worker.docstrings import Docstrings
from fishbook.site.worker.download_zip import RUNS, TRIED, TRIED_FILE, owner_of
from fishbook.site.worker.files import OTHER_FILE, SiteFiles, encoded, is_other_file
from fishbook.site.worker.uploads import MOST_LISTED, Folder, chapter_of, folders_in
from fishbook.submissions.entries import MB, Entry, Refused
from fishbook.workspace import fingerprints, settings, stubs
from fishbook.workspace.fingerprints import Record
from fishbook.workspace.reset import COPIES

# A browser keeps about 5 MB for a site, and the texts that these replace are kept too. The whole book is 0.1 MB.
MAX_CODE = 1 * MB
MAX_FILES = 100
UNREAD = "\ufffd"  # what the loader makes of a byte that is no text
CODING_LINE = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+", re.ASCII)


class File(NamedTuple):
    entry: Entry
    folder: Folder

    @property
    def path(self) -> str:
        return self.folder.path_of(self.entry.name)


class Opening:
    def __init__(self, files: SiteFiles, uploads: Mapping[str, str], trained: Collection[str]) -> None:
        self._files = files
        self.texts: dict[str, str] = {}  # only those that change
        self.earlier: dict[str, list[str]] = {}  # for each part, those that the browser lacks, the oldest first
        self.networks: list[dict[str, str]] = []
        self._room = MAX_CODE
        self._remarks: list[Words] = []
        self._problems: list[Words] = []  # of files that could not be read
        self._left_out: list[str] = []
        self._stayed: list[str] = []  # the ids of the parts that have work here, and none in the file
        self._has_read_a_chapter = False
        versions, others = self._sorted_out(folders := folders_in(uploads, files.chapters))
        for chapter in sorted(versions, key=lambda chapter: chapter.number):
            self._open_chapter(chapter, versions[chapter])
        if not self._has_read_a_chapter:
            raise FishbookError(*self._problems, say("Nothing was changed."))
        for file in others:
            self._keep_other(file)
        for folder in folders:
            self._keep_earlier(folder)
            self._keep_networks(folder, trained)

    def lines(self) -> list[str]:
        return [as_text(str(words)) for words in self._lines()]

    def _lines(self) -> Iterator[Words]:
        if opened := [id for id in self.texts if id in self._files.stubs]:
            chapters = dict.fromkeys(id.partition(".")[0] for id in opened)
            yield say("Opened your work on {ids}.", ids=listed(opened if len(opened) <= MOST_LISTED else chapters))
        elif not self.texts and (self.earlier or self.networks):
            yield say("These files have no answer that this browser does not have already.")
        elif not self.texts:
            yield say("These files have no work that this browser does not have already. Nothing was changed.")
        if self._stayed:
            wording = "The files have no answer to {ids}, so what you wrote in this browser stays."
            yield say(wording, ids=listed(self._stayed, MOST_LISTED))
        if others := [id.removeprefix(OTHER_FILE) for id in self.texts if id.startswith(OTHER_FILE)]:
            wording = "These files are kept, and your code can import them, but you cannot edit them here: {names}."
            yield say(wording, names=listed(others, MOST_LISTED))
        yield from (*self._problems, *self._remarks)
        if self._left_out:
            wording = "Only the chapter files and the .py files beside them are opened. These were left out: {names}."
            yield say(wording, names=listed(dict.fromkeys(self._left_out), MOST_LISTED))

    def _sorted_out(self, folders: list[Folder]) -> tuple[dict[Chapter, list[File]], list[File]]:
        """Each chapter's files, and the others that are kept. Nothing of theirs has been unpacked yet."""
        versions, others = defaultdict(list), {}
        for folder in folders:
            found = _settings_of(folder).get("format")
            settings.require_known_format(found, settings.FORMAT, Path(paths.WORKSPACE_FILE))
            for entry in folder.contents():
                file, name = File(entry, folder), entry.name
                if entry.is_folder:
                    if name != COPIES:
                        self._left_out.append(name)
                elif chapter := chapter_of(name):
                    versions[chapter].append(file)
                elif name not in others and (name == TRIED_FILE or is_other_file(OTHER_FILE + name)):
                    others[name] = file
                elif name not in (paths.WORKSPACE_FILE, "tox.ini"):
                    self._left_out.append(name)
            self._left_out += folder.left_beside_it()
        every = [*others.values(), *(file for its in versions.values() for file in its)]
        self._room -= sum(file.entry.size for file in every)
        if len(every) > MAX_FILES or self._room < 0:
            wording = (
                "A browser has room for {count} .py files, with {size} MB of code in all, and these are more. "
                "Choose only the chapter files and what they import."
            )
            raise FishbookError(say(wording, count=MAX_FILES, size=MAX_CODE // MB), say("Nothing was changed."))
        return versions, list(others.values())

    def _open_chapter(self, chapter: Chapter, versions: list[File]) -> None:
        """Of several files, that with the chapter's own name comes first. The first with any work in it is opened."""
        versions.sort(key=lambda file: file.entry.name != chapter.file_name)
        for number, file in enumerate(versions, start=1):
            if self._opens(file, chapter):
                if others := [other.path for other in versions[number:]]:
                    wording = "{file} was opened, so these files of the same chapter were left out: {paths}."
                    self._remarks.append(say(wording, file=file.path, paths=listed(others, MOST_LISTED)))
                return

    def _opens(self, file: File, chapter: Chapter) -> bool:
        """False if it cannot be read, or has no work in it."""
        is_here = chapter in self._files.chapters
        its_stubs = self._files.stubs_of(chapter) if is_here else stub_parts(chapter, stubs.stub_text(chapter, []))
        docstrings = Docstrings(self._files, chapter, Record.of(file.folder.small_file(fingerprints.IN_A_WORKSPACE)))
        its_text = ChapterText(chapter, its_stubs, docstrings)
        if is_here and (found := self._as_downloaded(file, chapter)):
            self._has_read_a_chapter = True
            self._take(chapter, found, found.keys(), its_text, docstrings)
            return True
        if not (source := self._source(file)):
            return False
        self._has_read_a_chapter |= is_here
        found = its_text.cut(_text_of(source))
        touched = [id for id, text in found.items() if not its_text.is_untouched(text, id)]
        if is_here:
            # A stub in the place of such an answer would be what counts.
            emptied = [e.id for e in chapter.exercises if e.id not in found and is_answered_in(source, e)]
            self._take(chapter, found | dict.fromkeys(emptied, ""), [*touched, *emptied], its_text, docstrings)
            if emptied := [id for id in emptied if self.texts.get(id) == ""]:
                wording = "The editor is empty for {ids}, since your answer is among the other lines of its chapter."
                self._remarks.append(say(wording, ids=listed(emptied, MOST_LISTED)))
        elif touched:
            self._change(OTHER_FILE + chapter.file_name, _text_of(source))
        return bool(touched)

    def _as_downloaded(self, file: File, chapter: Chapter) -> dict[str, str] | None:
        with suppress(Refused):
            found = seams.changed_parts(file.folder.small_file(seams.FILE), chapter.id, file.entry.read())
            if found and found.keys() <= self._files.stubs_of(chapter).keys() - {ENDING}:
                return found
        return None

    def _take(
        self,
        chapter: Chapter,
        found: dict[str, str],
        touched: Collection[str],
        its_text: ChapterText,
        docstrings: Docstrings,
    ) -> None:
        """A file with work in it brings its own top, even one that is as the kit wrote it."""
        top, new = chapter.id, {}
        if touched and top not in touched:
            found, touched = {**found, top: self._files.stubs[top]}, [*touched, top]
        staying = {id for id in self._files.stubs_of(chapter) if id in self._files.texts and id not in touched} - {top}
        for id, text in found.items():
            here = self._files.texts.get(id)
            if here is not None and docstrings.are_all_that_differs(_tidy(here), _tidy(text)):
                continue
            if here is not None and its_text.is_unanswered(text) and not its_text.is_unanswered(here) and id != top:
                new[id] = its_text.around(here, text, id)
                self._stayed.append(id)
                staying.add(id)
            elif id in touched:
                new[id] = text
        for id, text in self._with_helpers(chapter, new, staying).items():
            self._change(id, text)

    def _with_helpers(self, chapter: Chapter, new: dict[str, str], staying: set[str]) -> dict[str, str]:
        """What the browser's remaining code uses from a part that is replaced goes to the end of the new part."""
        here = self._files.texts
        before = {id: here.get(id, stub) for id, stub in self._files.stubs_of(chapter).items()}
        old = {id: text for id, text in before.items() if id in new}
        elsewhere = [text for id, text in here.items() if id in self._files.stubs and id not in before]
        importers = [text for text in elsewhere if f"from {chapter.module_name} import" in text]
        users = [*(here[id] for id in staying), *importers, here.get(TRIED, "")]
        kept, clashes = helpers.needed_by(users, old, before | new, chapter)
        if clashes:
            wording = (
                "{file} now sets {names} in another way, and code that stays in this browser uses that. "
                "Check that it still works. Your old lines are kept as earlier code."
            )
            self._remarks.append(say(wording, file=chapter.file_name, names=listed(clashes, MOST_LISTED)))
        for helper in kept:
            new[helper.part] = joined([new[helper.part], helper.text]).removesuffix("\n")
        return new

    def _keep_earlier(self, folder: Folder) -> None:
        known = {(owner_of(id), encoded(text)) for id, text in [*self._files.texts.items(), *self.texts.items()]}
        for id, file in earlier_work.copies_in(folder):
            if id is not None and (size := file.size + len(id)) <= self._room:
                self._room -= size
                with suppress(Refused):
                    text = file.read().decode(errors="replace").removesuffix("\n")
                    if (id, encoded(text)) not in known and text not in self.earlier.get(id, []):
                        self.earlier.setdefault(id, []).insert(0, text)
                    continue
            self._left_out.append(f"{COPIES}/{file.name}")

    def _keep_networks(self, folder: Folder, trained: Collection[str]) -> None:
        chapters = [chapter.id for chapter in self._files.chapters]
        for id, file in earlier_work.latest_runs(folder).items():
            if id in trained or any(network["chapter"] == id for network in self.networks):
                continue
            if id in chapters and (network := earlier_work.network_in(file, id)):
                self.networks.append(network)
            else:
                self._left_out.append(f"{RUNS}/{file.name}")

    def _keep_other(self, file: File) -> None:
        if file.entry.name == TRIED_FILE:
            if text := file.folder.small_file(TRIED_FILE).decode("utf-8-sig", "replace").replace("\r\n", "\n"):
                self._change(TRIED, text.removesuffix("\n"))
        elif source := self._source(file):
            self._change(OTHER_FILE + file.entry.name, _text_of(source))

    def _change(self, id: str, text: str) -> None:
        here = self._files.texts.get(id, self._files.stubs.get(id))
        if here is None or encoded(here) != encoded(text):
            self.texts[id] = text

    def _source(self, file: File) -> Source | None:
        try:
            data = file.entry.read()
        except Refused as refusal:
            self._problems.append(refusal.about([file.path]))
            return None
        source = Source.of(PurePath(file.entry.name), data)
        if not source.problem and UNREAD in _text_of(source) and UNREAD.encode() not in data:
            wording = "{file} is not saved as UTF-8, so letters in its comments may have come out wrong."
            self._remarks.append(say(wording, file=file.entry.name))
            # The checks need no comment, and let such letters go. Here they would be gone for good.
            code = language.known(_settings_of(file.folder).get("language")) or language.current()
            with suppress(UnicodeError):
                source = Source.of(source.path, data.decode(language.CODE_PAGES.get(code, "utf-8")).encode())
        if source.problem:
            self._problems.append(source.problem)
        return None if source.problem else source


def _settings_of(folder: Folder) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        return tomllib.loads(folder.small_file(paths.WORKSPACE_FILE).decode("utf-8-sig", "replace"))
    return {}


def _text_of(source: Source) -> str:
    """The site saves it as UTF-8, whatever its `# coding:` line has said."""
    (cell,) = source.cells.values()
    return CODING_LINE.sub(r"\1utf-8", cell.text)


def _tidy(text: str) -> str:
    return encoded(text).decode().strip("\n")
