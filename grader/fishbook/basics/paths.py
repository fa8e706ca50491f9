"""Where things are."""

import re
import unicodedata
from pathlib import Path, PurePath

from fishbook.basics.browser import BROWSERS_CACHE, IN_A_BROWSER

PACKAGE = Path(__file__).parents[1]
# Holds the book's solutions and data: the package in a wheel, and the top of a checkout.
ROOT = PACKAGE if (PACKAGE / "solutions").is_dir() else PACKAGE.parents[1]
BOOK = PACKAGE / "book"

WORKSPACE_FILE = "fishbook.toml"  # lies beside the chapter files of a workspace
COPY_WORDS = "[”」]?[ _]?(?:的副本|のコピー|의[ _]사본)"


def exercises_around(start: Path) -> Path | None:
    """The folder of chapter files of the workspace that `start` is in."""
    folders = (folder for above in (start, *start.parents) for folder in (above, above / "exercises"))
    return next((folder for folder in folders if (folder / WORKSPACE_FILE).is_file()), None)


def is_drive_copy(name: str) -> bool:
    """In Chinese, Japanese and Korean, Google Drive names a notebook's copy with words after its suffix."""
    composed = unicodedata.normalize("NFC", name)  # macOS may take a name's letters apart
    return ".ipynb" in name and bool(re.search(rf"\.ipynb{COPY_WORDS}( ?\(\d+\))?$", composed))


def cache_folder() -> Path:
    if IN_A_BROWSER:
        return Path(BROWSERS_CACHE)
    from platformdirs import user_cache_path

    return user_cache_path("fishbook", appauthor=False)


def shown(path: PurePath) -> str:
    """The path as a user would type it: from the current folder, if the file is below it."""
    is_below = path.is_absolute() and path.is_relative_to(Path.cwd())
    return (path.relative_to(Path.cwd()) if is_below else path).as_posix()
