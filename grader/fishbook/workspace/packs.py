"""Which packs a command works with: the book, and any others that FISHBOOK_PACKS names."""

import os
from functools import cache
from pathlib import Path

from fishbook.basics import paths
from fishbook.engine import Catalog


@cache
def installed_catalog() -> Catalog:
    others = os.environ.get("FISHBOOK_PACKS", "").split(os.pathsep)
    return Catalog([paths.BOOK, *(Path(folder) for folder in others if folder)])
