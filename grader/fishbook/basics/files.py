"""Write a file so that it appears whole or not at all, even if the disk fills up or the power fails."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from fishbook.basics.errors import FishbookError
from fishbook.basics.words import say


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """A file that is already there is replaced, and keeps its permissions. Only its owner can read a `private` one."""
    draft = path.with_name(f".fishbook-{os.urandom(4).hex()}")
    mode = 0o600 if private else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not private:
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except OSError as error:
        raise FishbookError(
            say("{path} cannot be written: {reason}.", path=str(path), reason=str(error.strerror))
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
