"""Tell that a file has changed without reading it."""

import os
import stat

Stamp = list[int] | None  # a list, so that it is the same after a trip through JSON
FOLDER = [0]


def stamp(path: str) -> Stamp:
    """Something that changes whenever the file does. It starts with the size, and is None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(status.st_mode):
        return FOLDER
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
