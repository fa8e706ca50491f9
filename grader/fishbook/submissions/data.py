"""Which of a student's other files their code may read. Only those are unpacked, so that large strays cost nothing."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from fishbook.submissions.items import MB, Item, Refused
from fishbook.submissions.names import readable
from fishbook.engine.load import reading

MAX_DATA = 64 * MB
MAX_DATA_FILES = 1_000
MAX_UNNAMED = 1 * MB  # For a file of which the code names only the type, as in `f"{key}.npy"`.

_QUOTED_NAME = re.compile(r"""(?<=["'/\\}])[^"'/\\{}\n]{1,255}(?=["'])""")


def read_data(others: Mapping[str, Item], code: Mapping[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """The files by path, and the paths of those left out. Named files come first, and then the smallest."""
    names = set(_quoted_names(code)) if others else set()
    types = {f".{name.rpartition('.')[2]}" for name in names if "." in name}
    named = {path for path in others if PurePosixPath(path).name.casefold() in names}
    alike = {path for path in others if PurePosixPath(path).suffix.casefold() in types}
    data: dict[str, bytes] = {}
    left_out, room = [], MAX_DATA
    for path in sorted(named | alike, key=lambda path: (path not in named, others[path].size, path)):
        item = others[path]
        if item.size <= (room if path in named else min(room, MAX_UNNAMED)) and len(data) < MAX_DATA_FILES:
            with suppress(Refused):
                data[path] = item.read()
                room -= item.size
        if path not in data:
            left_out.append(path)
    return data, left_out


def _quoted_names(code: Mapping[str, bytes]) -> Iterator[str]:
    for path, contents in code.items():
        with suppress(reading.Unreadable):
            for cell in reading.read(path, contents).cells:
                yield from (readable(name).casefold() for name in _QUOTED_NAME.findall(cell.text))
