"""Names that can be shown, saved and told apart."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\\\udc80-\udcff]")  # The last range stands for bytes that were not text.
_STEERING = re.compile(r"[\x80-\x9f\u2028-\u202e\u2066-\u2069]")  # These steer a terminal, or turn text around.


def readable(name: str) -> str:
    """Compose what macOS decomposed, and write what cannot be printed as `%D5`, so that names stay distinct."""
    name = _STEERING.sub(lambda found: f"%u{ord(found[0]):04X}", unicodedata.normalize("NFC", name))
    return _UNPRINTABLE.sub(lambda found: f"%{ord(found[0]) & 0xFF:02X}", name)


def letters(name: str) -> str:
    """What is left of a name however it is spaced, punctuated and capitalised."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def is_garbled(readable_name: str) -> bool:
    return re.search("%[89A-F][0-9A-F]", readable_name) is not None


def distinct(names: Sequence[str], *, files: bool = False, fold: Callable[[str], str] = str) -> list[str]:
    """Add ` (2)`, ` (3)` and so on to each name that repeats an earlier one; for files, before the suffix."""
    taken = set(map(fold, names))
    counts: dict[str, int] = {}
    result = []
    for name in names:
        key, new = fold(name), name
        if key in counts:
            suffix = PurePosixPath(name).suffix if files else ""
            while fold(new) in taken:
                counts[key] += 1
                new = f"{name.removesuffix(suffix)} ({counts[key]}){suffix}"
            taken.add(fold(new))
        counts.setdefault(key, 1)
        result.append(new)
    return result


def slugs(names: Sequence[str], taken: Sequence[str] = ()) -> dict[str, str]:
    """A new file name for each of these distinct names, safe on Windows, macOS and Linux, and in a spreadsheet."""
    from pathvalidate import sanitize_filename  # a browser reads zips too, and does not have this

    safe = {
        name: sanitize_filename(name.replace(";", "_"), "_", max_len=200, fs_encoding="utf-8") or "_" for name in names
    }
    order = sorted(names, key=lambda name: safe[name] != name)  # A name that is safe already keeps its spelling.
    unique = distinct([*taken, *(safe[name] for name in order)], fold=lambda slug: slug.upper().casefold())
    return dict(zip(order, unique[len(taken) :], strict=True))
