"""The learner's work as a zip of the workspace that `fishbook init` writes."""

import base64
import io
import itertools
import json
import re
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from fishbook.basics import language, paths
from fishbook.site import parts
from fishbook.site.worker import seams
from fishbook.site.worker.docstrings import Docstrings, has_other_docstrings
from fishbook.site.worker.files import OTHER_FILE, SiteFiles, encoded, is_other_file
from fishbook.workspace import kept
from fishbook.workspace.reset import COPIES
from fishbook.workspace.settings import new_text, with_settings
from fishbook.workspace.written import Written

NAME = "fishbook-work.zip"
TRIED = "try"  # the id of the lines that the learner runs on their own
TRIED_FILE = "try.txt"
RUNS = ".runs"
OWNERS = ".parts.json"  # among the copies of earlier code: the id of each one's part, the oldest first


def zipped(files: SiteFiles, runs: dict[str, str]) -> bytes:
    inside = _kits_files(files) | _chapter_files(files) | _other_texts(files) | dict(_runs(runs))
    contents = {f"exercises/{name}": data for name, data in inside.items()}
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for name in sorted(contents):
            about = zipfile.ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
            about.external_attr = 0o100644 << 16  # an ordinary file, which others may read
            archive.writestr(about, contents[name], zipfile.ZIP_DEFLATED)
    return result.getvalue()


def _kits_files(files: SiteFiles) -> dict[str, bytes]:
    """The site's workspace has them too, but for English."""
    workspace, folder = files.workspace, files.workspace.folder
    copies = (path for path in (folder / kept.FOLDER).rglob("*") if path.is_file() and path.suffix != ".pyc")
    found = {path: path.read_bytes() for path in copies}
    edits = workspace.record_edits(files.chapters)
    settings = new_text(language.current())
    if workspace.settings.assignments:
        written = Written(folder)
        for chapter in files.chapters:
            written.note(chapter, workspace.stub_text(chapter).encode(), is_fresh=True)
        edits.append(written.edit())
        settings = with_settings(settings, workspace.settings)
    found |= {edit.path: edit.new for edit in edits} | {folder / paths.WORKSPACE_FILE: settings.encode()}
    return {path.relative_to(folder).as_posix(): data for path, data in found.items()}


def _chapter_files(files: SiteFiles) -> dict[str, bytes]:
    found, all_seams = {}, {}
    for chapter in files.chapters:
        docstrings, stubs = Docstrings(files, chapter), files.stubs_of(chapter)
        texts = {id: files.texts.get(id, stub) if id != parts.ENDING else stub for id, stub in stubs.items()}
        texts |= {id: docstrings.reworded(text) for id, text in texts.items() if has_other_docstrings(text, stubs[id])}
        if changed := [id for id, text in texts.items() if text != stubs[id]]:
            found[chapter.file_name] = data = encoded(parts.joined(texts.values()))
            all_seams[chapter.id] = seams.seams_of(data, texts, changed)
        else:
            found[chapter.file_name] = files.workspace.stub_text(chapter).encode()
    return found | {seams.FILE: seams.as_file(all_seams)} if all_seams else found


def _other_texts(files: SiteFiles) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    owners: dict[str, str] = {}
    taken = {chapter.file_name.casefold() for chapter in files.chapters}  # Windows and macOS take A.py for a.py
    for id, text in files.texts.items():
        if id in files.stubs:
            continue
        name = id.removeprefix(OTHER_FILE)
        if is_other_file(id) and name.casefold() not in taken:
            found[name] = encoded(text)
        else:
            name = TRIED_FILE if id == TRIED else next(n for n in _names_of_copies(id) if n.casefold() not in taken)
            found[name] = encoded(text) + b"\n"
            if id != TRIED:
                owners[name.removeprefix(f"{COPIES}/")] = owner_of(id)
        taken.add(name.casefold())
    return found | {f"{COPIES}/{OWNERS}": json.dumps(owners).encode()} if owners else found


def owner_of(id: str) -> str:
    """The part that an earlier text was in. Any other text is its own."""
    return re.sub(r"^earlier/(.*)/\d+$", r"\1", id)


def _names_of_copies(id: str) -> Iterator[str]:
    """As `fishbook reset` names them. They end in .txt, so that nothing checks or grades them."""
    owner = owner_of(id).removeprefix(OTHER_FILE)
    stem = re.sub(r"[^\w.]+", "_", owner).strip(".")[:60]
    return (f"{COPIES}/{stem if '.' in stem else f'{stem}.top'}-{number}.txt" for number in itertools.count(1))


def _runs(runs: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    for name, data in runs.items():
        if re.fullmatch(r"\w[\w.-]*", name):
            with suppress(ValueError):  # a damaged run must not keep the code from being saved
                yield f"{RUNS}/{name}", base64.b64decode(data)
