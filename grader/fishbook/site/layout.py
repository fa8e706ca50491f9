"""Where things lie in the file system of the browser's Python. The build puts them there, and the worker reads them."""

from pathlib import PurePosixPath

from fishbook.basics.browser import BROWSERS_CACHE

KIT = PurePosixPath("/kit")  # on sys.path. It holds `fishbook`, as a wheel does, and `numpy`
WORKSPACE = PurePosixPath("/work")  # as `fishbook init` writes it
PACKS = PurePosixPath("/packs")  # those that no assignment brings
CACHE = PurePosixPath(BROWSERS_CACHE)


def language_file(code: str) -> PurePosixPath:
    """It has the translations, and each chapter's stubs."""
    return PurePosixPath(f"/languages/{code}.json")
