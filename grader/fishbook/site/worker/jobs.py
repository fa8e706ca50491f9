"""What the page can ask for. A job's arguments and its result are JSON."""

import importlib
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from fishbook.authoring import FishbookError, say
from fishbook.engine import skip_breakpoints
from fishbook.site import layout
from fishbook.site.worker import page
from fishbook.site.worker.fetching import NotFetched, fetch_when_opened
from fishbook.site.worker.files import SiteFiles
from fishbook.workspace.folder import Workspace
from fishbook.workspace.packs import use_packs

# Each job, and its module. The first verdict does not wait for the others' imports.
JOBS = {
    "check": "checking",
    "stamp_of": "checking",
    "warm_up": "checking",
    "download": "transfer",
    "open_workspace": "transfer",
    "try_lines": "trying",
    "waiting": "training",
    "train": "training",
    "take_network": "reading",
    "read": "reading",
}
NOT_FETCHED = say("The data for this could not be fetched. Your code is not at fault. Go online, and try again.")


def start(
    send: Callable[[str], None], lazy: Iterable[str], fetch: Callable[[str], Any], write: Callable[[str, bytes], None]
) -> Callable[[str], str]:
    """Return the function that answers a job. The other arguments are those of `fetch_when_opened`."""
    page.connect(send)
    fetch_when_opened(lazy, fetch, write)
    skip_breakpoints()
    os.chdir(layout.WORKSPACE)
    use_packs(sorted(Path(layout.PACKS).glob("*")))
    files = SiteFiles(Workspace(Path(layout.WORKSPACE, "exercises")))
    files.workspace.enter()
    return lambda job: json.dumps(_answer(files, **json.loads(job)))


def _answer(
    files: SiteFiles, name: str, arguments: dict[str, Any], language: str, texts: dict[str, str], lost: dict[str, str]
) -> dict[str, Any]:
    job = getattr(importlib.import_module(f"fishbook.site.worker.{JOBS[name]}"), name)
    try:
        files.speak(language)
        files.write(texts)
        files.runner.lost = lost
        return {"result": job(files, **arguments)}
    except NotFetched:
        return {"error": str(NOT_FETCHED)}
    except FishbookError as error:
        return {"error": str(error)}
