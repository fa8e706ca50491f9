"""A program of its own, which gathers the site's contents from the handout in the current folder, and prints them.

It never loads a private pack, only its export. So whatever it gathers, no answer can be in it.
"""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fishbook.authoring import Chapter, EndToEnd
from fishbook.basics import language, paths, translations
from fishbook.site import layout
from fishbook.site.build import content, runs
from fishbook.workspace.folder import Workspace
from fishbook.workspace.packs import use_packs


def load_data(chapters: Sequence[Chapter]) -> None:
    for item in (item for chapter in chapters for item in chapter.items if isinstance(item, EndToEnd)):
        item.prepare()
    for chapter in chapters:
        runs.load_data(chapter)


def _cached_files_of(chapters: Sequence[Chapter]) -> list[str]:
    """Those that loading the data opens, once they have been made. They spare a browser the large files behind them."""
    opened: set[Path] = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            opened.add(Path(arguments[0]))

    sys.addaudithook(note)
    load_data(chapters)
    return sorted(path.name for path in opened if path.parent == paths.cache_folder() and path.is_file())


def _gathered() -> dict[str, Any]:
    use_packs(sorted(Path(layout.PACKS.name).resolve().glob("*")))
    workspace = Workspace(Path(layout.WORKSPACE.name, "exercises").resolve())
    pages, for_python = {}, {}
    for code in language.NAMES:
        with language.speaking(code):
            pages[code] = content.content_of(workspace)
            words = {} if code == language.ENGLISH else translations.everything_in(code)
            for_python[code] = {"translations": words, "stubs": content.stubs_of(workspace)}
    return {"pages": pages, "for_python": for_python, "cached": _cached_files_of(workspace.chapters)}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(_gathered()))
