"""The number from which grading draws its inputs, and how it is kept from other users of the computer."""

import secrets
import stat
from contextlib import suppress
from pathlib import Path

from fishbook.basics.errors import FishbookError
from fishbook.basics.files import write_whole

SEED_FILE = ".fishbook_seed"


def new_seed() -> int:
    return secrets.randbits(63)


def stored_seed(course: Path, is_group_shared: bool) -> int:
    """For a course whose configuration names no seed. It is made once, so that a regrade gives the same points."""
    path = course / SEED_FILE
    try:
        if not path.exists():
            write_whole(path, b"%d\n" % new_seed(), private=True)
            if is_group_shared:
                path.chmod(0o640)
        return int(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FishbookError(f"{path} cannot be read ({error}). Delete it to get a new seed.") from error


def hide_seed(config: Path) -> None:
    """Close a configuration that holds a seed to other users, and the copies that editors keep of it.

    In a group-shared course the group keeps its rights: a grader who could not read the file would grade unconfined.
    """
    copies = config.parent.glob(f"{config.name}?*")
    checkpoint = config.parent / ".ipynb_checkpoints" / f"{config.stem}-checkpoint.py"
    for path in (config, checkpoint, *copies):
        with suppress(OSError):  # only its owner can change it
            text, mode = path.read_bytes(), stat.S_IMODE(path.stat().st_mode)
            closed_to = stat.S_IRWXO if b"groupshared" in text else stat.S_IRWXO | stat.S_IRWXG
            if b"CheckExercises" in text and b"seed" in text and mode & closed_to:
                path.chmod(mode & ~closed_to)
