"""Files in the user's cache folder, for a pack's unpacked data. They only save time, so failing is no error."""

from contextlib import suppress

import numpy as np

from fishbook.basics.errors import FishbookError
from fishbook.basics.files import write_whole
from fishbook.basics.paths import cache_folder


def read(name: str) -> np.ndarray | None:
    """The file's bytes. It may be damaged, so check them."""
    with suppress(OSError):
        return np.fromfile(cache_folder() / name, np.uint8)
    return None


def keep(name: str, contents: bytes) -> None:
    with suppress(FishbookError):
        write_whole(cache_folder() / name, contents)
