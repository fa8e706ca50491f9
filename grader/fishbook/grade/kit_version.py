"""A digest of all that decides a verdict or a page. A version number would miss an edited check."""

import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fishbook.authoring import cache
from fishbook.basics import paths
from fishbook.basics.stamps import stamp
from fishbook.engine import Catalog
from fishbook.workspace.folders import is_clutter

KEPT = "kit-version"  # in the cache: a digest of the files' stamps, and then that of their contents


def kit_version(catalog: Catalog, private: list[Path]) -> str:
    """The `private` folders hold the class and its results, which are no part of a pack even if they lie in one."""
    folders = dict.fromkeys([paths.PACKAGE, *(folder for pack in catalog.packs for folder in pack.folders)])
    outermost = [folder for folder in folders if not any(parent in folders for parent in folder.parents)]
    files = [file for folder in outermost for file in _files_in(str(folder), set(map(str, private)))]
    python = f"{sys.version} {np.__version__}"
    stamps = hashlib.sha256(ascii([python, *((name, stamp(path)) for name, path in files)]).encode()).digest()
    kept = cache.read(KEPT)
    if kept is not None and len(kept) == 2 * len(stamps) and kept[: len(stamps)].tobytes() == stamps:
        return kept[len(stamps) :].tobytes().hex()
    digest = hashlib.sha256(python.encode())
    for name, path in files:
        digest.update(os.fsencode(name) + hashlib.sha256(Path(path).read_bytes()).digest())
    cache.keep(KEPT, stamps + digest.digest())
    return digest.hexdigest()


def _files_in(folder: str, left_out: set[str], above: str = "") -> Iterator[tuple[str, str]]:
    """The name from `folder` and the path of each, in order. Grading waits for this, and pathlib is much slower."""
    if folder in left_out or not os.path.isdir(folder):
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if is_clutter(entry.name) or entry.path in left_out:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(entry.path, left_out, f"{above}{entry.name}/")
        elif entry.is_file():
            yield above + entry.name, entry.path
