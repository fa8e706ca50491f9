"""Start one exercise again from its stub, and keep a copy of the file as it was."""

import itertools
import os
from pathlib import Path

from fishbook.authoring import EndToEnd, Exercise, FishbookError, Item, listed, say
from fishbook.basics.files import write_whole
from fishbook.engine import with_stub
from fishbook.workspace import stubs
from fishbook.workspace.folder import Workspace

COPIES = "before_reset"


def reset(workspace: Workspace, exercise: Item) -> Path | None:
    """Return where the old file is kept, or None if there was nothing to change."""
    if isinstance(exercise, EndToEnd):
        wording = "{id} has no code of its own to reset. It runs {parts}."
        raise FishbookError(say(wording, id=exercise.id, parts=listed(exercise.part_ids)))
    assert isinstance(exercise, Exercise)
    path = workspace.path(exercise.chapter)
    old = path.read_bytes()
    new = with_stub(old, exercise, stubs.stub_text(exercise.chapter, workspace.chapters))
    if new == old:
        return None
    if not os.access(path, os.W_OK):
        raise FishbookError(say("{file} is read-only. Nothing was changed.", file=path.name))
    copy = _new_name(workspace.folder / COPIES, exercise.id)
    write_whole(copy, old)
    if path.read_bytes() != old:
        raise FishbookError(say("{file} was saved just now. Nothing was changed; try again.", file=path.name))
    write_whole(path.resolve(), new)
    return copy


def _new_name(folder: Path, name: str) -> Path:
    """Never that of an earlier copy. It ends in .txt, so that nothing checks or grades it."""
    copies = (folder / f"{name}-{number}.txt" for number in itertools.count(1))
    return next(copy for copy in copies if not copy.exists())
