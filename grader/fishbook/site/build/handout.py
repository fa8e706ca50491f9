"""What students get: the workspace that `fishbook init` would write, and of a private pack only its export."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from fishbook.authoring import Chapter
from fishbook.basics import language
from fishbook.basics.words import english
from fishbook.site import layout
from fishbook.site.build.gathering import load_data
from fishbook.site.build.tools import ToolFailed, write_all
from fishbook.workspace.assigning import Given, PackFiles, assign
from fishbook.workspace.folder import Workspace


class Handout(NamedTuple):
    files: dict[str, bytes]  # by their paths from the root of the browser's file system
    pages: dict[str, Any]  # by language: see `content_of`
    for_python: dict[str, Any]  # by language: see `layout.language_file`
    cached: list[str]  # the names of files in the user's cache folder


def handout(chapters: list[Chapter], packs: PackFiles, given: Given | None) -> Handout:
    """With an assignment, `chapters` are not used, and it brings the packs itself."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root").resolve()
        workspace = Workspace(root / layout.WORKSPACE.name / "exercises")
        if given:
            assign(workspace, given, [], None)
        else:
            workspace.add(chapters)
            for name, its_files in packs.items():
                write_all(root / layout.PACKS.name / name, its_files)
        for path in workspace.tox_file():  # it names this computer's Python, and `fishbook init` writes another
            path.unlink()
        files = {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}
        load_data(workspace.chapters)
        return Handout(files, **_gathered(root, Path(scratch, "gathered.json")))


def _gathered(root: Path, out: Path) -> Any:
    variables = {name: value for name, value in os.environ.items() if name not in ("FISHBOOK_PACKS", language.VARIABLE)}
    command = [sys.executable, "-P", "-m", "fishbook.site.build.gathering", str(out)]
    done = subprocess.run(command, cwd=root, env=variables, capture_output=True)
    if done.returncode:
        raise ToolFailed(english("The exercises could not be read as students get them."), done.stderr)
    return json.loads(out.read_bytes())
