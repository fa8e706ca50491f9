"""Change the language of a workspace: that of its messages, its docstrings and the kit's own comments."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fishbook.authoring import FishbookError, say
from fishbook.basics import language, paths
from fishbook.engine import FileStyle
from fishbook.workspace import fingerprints
from fishbook.workspace.fingerprints import Record
from fishbook.workspace.folder import Workspace
from fishbook.workspace.packs import installed_catalog
from fishbook.workspace.rewording import Rewording
from fishbook.workspace.saving import Edit, contents, save_all

SETTING = re.compile(r"""(?m)^(\ufeff?[ \t]*["']?language["']?[ \t]*=[ \t]*)("[^"\r\n]*"|'[^'\r\n]*'|\w+)""")
FORMAT_LINE = re.compile(r"(?m)^\ufeff?[ \t]*format[ \t]*=[^\r\n]*")


class Switched(NamedTuple):
    changed: list[Path]  # of the chapter files
    left: dict[Path, list[str]]  # the definitions whose docstrings are the learner's. "" is the module


def switch(workspace: Workspace, code: str) -> Switched:
    setting = _setting(workspace.folder / paths.WORKSPACE_FILE, code)
    record_path = workspace.folder / fingerprints.IN_A_WORKSPACE
    old_record, record = contents(record_path), Record.at(record_path)
    known = with_those_of_packs(record)
    edits, left, record.replaced = [], {}, {}
    with language.speaking(code):
        rewording = Rewording(installed_catalog().chapters, known)
        for chapter in workspace.chapters:
            path = workspace.path(chapter)
            style = FileStyle(path.name, old := path.read_bytes())
            reworded = rewording.of_file(style.text(), chapter, style.newline)
            edits.append(Edit(path, old, style.encoded(reworded.source)))
            record.replaced |= reworded.replaced
            if reworded.left:
                left[path] = reworded.left
        record.add_stubs(workspace.chapters)
    # The record goes first, so that whatever is written can be recognized, even if the power fails.
    save_all([Edit(record_path, old_record, record.as_text().encode()), *edits, setting])
    return Switched([edit.path for edit in edits if edit.new != edit.old], left)


def with_those_of_packs(record: Record) -> Record:
    """A workspace's record, and the docstrings that earlier versions of each pack had."""
    known = Record(replaced=record.replaced)
    for other in (record, *(Record.at(pack.folder / fingerprints.IN_A_PACK) for pack in installed_catalog().packs)):
        known.add(other)
    return known


def _setting(path: Path, code: str) -> Edit:
    """Only the one value changes, or the one line is added."""
    old = path.read_bytes()
    try:
        text = old.decode()
        wanted = _settings_in(text) | {"language": code}
    except ValueError as error:
        raise FishbookError(say("{path} cannot be read: {error}", path=paths.shown(path), error=str(error))) from error
    newline, line = "\r\n" if "\r\n" in text else "\n", f'language = "{code}"'
    attempts = [
        text,
        SETTING.sub(rf'\1"{code}"', text, count=1),
        FORMAT_LINE.sub(rf"\g<0>{newline}{line}", text, count=1),
        re.sub("^\ufeff?", rf"\g<0>{line}{newline}", text),
    ]
    for attempt in attempts:
        with suppress(ValueError):
            if _settings_in(attempt) == wanted:
                return Edit(path, old, attempt.encode())
    wording = "Take the setting `language` out of {file}, and try again. Nothing was changed."
    raise FishbookError(say(wording, file=paths.shown(path)))


def _settings_in(text: str) -> dict[str, object]:
    return tomllib.loads(text.removeprefix("\ufeff"))
