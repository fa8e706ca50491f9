"""The jobs that take work out of the browser as an ordinary workspace, and bring such a workspace back in."""

import base64
from typing import Any

from fishbook.site.worker import download_zip
from fishbook.site.worker.files import SiteFiles


def download(files: SiteFiles, runs: dict[str, str]) -> dict[str, Any]:
    """`runs` are the kept training runs, by the names of their files."""
    return {"name": download_zip.NAME, "zip": base64.b64encode(download_zip.zipped(files, runs)).decode()}


def open_workspace(files: SiteFiles, uploads: dict[str, str], trained: list[str]) -> dict[str, Any]:
    """`trained` are the chapters that the page has a network for. The result has only what is new to the page."""
    from fishbook.site.worker.opening import Opening  # a download need not wait for its imports

    opening = Opening(files, uploads, trained)
    return {"texts": opening.texts, "earlier": opening.earlier, "networks": opening.networks, "lines": opening.lines()}
