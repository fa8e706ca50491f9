"""What a workspace holds besides today's code: a download's earlier code, and trained networks."""

import base64
import json
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fishbook.demos import kept_runs
from fishbook.site.worker.download_zip import OWNERS, RUNS
from fishbook.site.worker.uploads import Folder
from fishbook.submissions.entries import MB, Entry, Refused
from fishbook.workspace.reset import COPIES

MAX_RUN = 16 * MB


def copies_in(folder: Folder) -> Iterator[tuple[str | None, Entry]]:
    """The latest first, each with its part's id. One of `fishbook reset` is a whole chapter, and has none."""
    if entry := folder.entry.child(COPIES):
        owners, copies = {}, {file.name: file for file in Folder(entry).contents()}
        with suppress(ValueError, TypeError, RecursionError):
            owners = {**json.loads(Folder(entry).small_file(OWNERS))}
        for name, id in reversed(owners.items()):
            if name in copies and isinstance(id, str):
                yield id, copies.pop(name)
        yield from ((None, file) for file in copies.values())


def latest_runs(folder: Folder) -> dict[str, Entry]:
    """By the id of their chapter."""
    files = entry.children() if (entry := folder.entry.child(RUNS)) else []
    named = [(found, file) for file in files if file.size and (found := kept_runs.NAME.fullmatch(file.name))]
    return {found["chapter"]: file for found, file in sorted(named, key=lambda pair: float(pair[0]["number"]))}


def network_in(file: Entry, chapter: str) -> dict[str, str] | None:
    """As the page keeps it. None if it is too large, is damaged, or was stopped before its end."""
    if file.size <= MAX_RUN:
        with suppress(Refused, kept_runs.Unusable), tempfile.TemporaryDirectory() as scratch:
            (path := Path(scratch, "run.npz")).write_bytes(data := file.read())
            if kept_runs.run_in(path).is_finished:
                return {"chapter": chapter, "name": file.name, "contents": base64.b64encode(data).decode()}
    return None
