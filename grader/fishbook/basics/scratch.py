"""Fill, measure and remove the folder in which untrusted code works."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

ENTRY_BYTES = 32 * 1024  # charged for each name, so that a flood of empty files is noticed early


def fill(folder: Path, files: Mapping[str, bytes]) -> int:
    """Write files by relative path into a new folder, and return the room that they may take.

    The names are a student's. One that leads out of the folder, or that this system cannot hold, is left out.
    """
    room = 0
    for name, contents in files.items():
        with suppress(OSError, ValueError):
            path = Path(os.path.abspath(folder / name))
            room += ENTRY_BYTES * len(path.relative_to(folder).parts) + len(contents)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
    return room


def is_larger_than(folder: Path, limit: int) -> bool:
    total = 0
    folders = [str(folder)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        total += ENTRY_BYTES + entry.stat(follow_symlinks=False).st_size
                    if total > limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the child has just removed it
        except OSError:
            return True  # nested too deeply to be measured
    return False


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and folder.exists():  # rmtree gives up on folders nested a thousand deep
        subprocess.run(["rm", "-rf", "--", folder], stderr=subprocess.DEVNULL, check=False)
