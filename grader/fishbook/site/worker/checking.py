"""The jobs that give verdicts."""

import hashlib

from fishbook import engine
from fishbook.authoring import EndToEnd
from fishbook.site.blocks import Json
from fishbook.site.worker import verdicts
from fishbook.site.worker.files import SiteFiles
from fishbook.workspace.packs import installed_catalog


def check(files: SiteFiles, item: str) -> Json:
    work, found = files.work(), installed_catalog().item(item)
    verdict = verdicts.shown(work.result(found), work, files)
    return verdict | stamp_of(files, item) if isinstance(found, EndToEnd) else verdict


def stamp_of(files: SiteFiles, item: str) -> Json:
    """For an end-to-end item, without running it. Its verdict holds while the stamp does. None means that it waits."""
    work, found = files.work(), installed_catalog().item(item)
    assert isinstance(found, EndToEnd)
    needed = work.needs(found, found.parts)
    if any(work.result(exercise).status != "passed" for exercise in needed):
        return {"stamp": None}
    paths = sorted({files.workspace.path(exercise.chapter) for exercise in needed})
    return {"stamp": hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()}


def warm_up(files: SiteFiles, item: str) -> Json:
    """While the learner reads and types: do what their first wrong answer would have to wait for."""
    engine.warm_up_for(installed_catalog().item(item))
    return {}
