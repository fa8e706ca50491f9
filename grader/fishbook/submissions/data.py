"""Which of a student's other files their code may read. Only those are unpacked, so that large strays cost nothing."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from fishbook.engine import code_in
from fishbook.submissions.entries import MB, Entry, OnDisk, Refused
from fishbook.submissions.names import readable

MAX_DATA = 64 * MB
MAX_GIVEN = 200 * MB  # for the files that an instructor hands out
MAX_DATA_FILES = 1_000
MAX_UNNAMED = 1 * MB  # for each file whose type the code names, as in `f"{key}.npy"`; and for all others together

_QUOTED_NAME = re.compile(r"""(?<=["'/\\}])[^"'/\\{}\n]{1,255}(?=["'])""")


def read_data(others: Mapping[str, Entry], code: Mapping[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """The files by path, and the paths of those left out. Named files come first, and then the smallest."""
    if not others:
        return {}, []
    names = set(_quoted_names(code))
    types = {f".{name.rpartition('.')[2]}" for name in names if "." in name}
    named = {path for path in others if PurePosixPath(path).name.casefold() in names}
    alike = {path for path in others if PurePosixPath(path).suffix.casefold() in types}
    wanted = sorted(named | alike, key=lambda path: (path not in named, others[path].size, path))
    allowed = [path for path in wanted if path in named or others[path].size <= MAX_UNNAMED]
    small = sorted(others.keys() - wanted, key=lambda path: (others[path].size, path))
    data = _read_what_fits(allowed, others, MAX_DATA) | _read_what_fits(small, others, MAX_UNNAMED)
    return data, [path for path in wanted if path not in data]


def read_given(paths: Mapping[str, Path]) -> dict[str, bytes]:
    """An instructor's data, whether or not the code names it. The smallest files come first."""
    entries = {name: OnDisk(path) for name, path in paths.items()}
    return _read_what_fits(sorted(entries, key=lambda name: (entries[name].size, name)), entries, MAX_GIVEN)


def _read_what_fits(paths: Iterable[str], entries: Mapping[str, Entry], room: int) -> dict[str, bytes]:
    data: dict[str, bytes] = {}
    for path in paths:
        if entries[path].size <= room and len(data) < MAX_DATA_FILES:
            with suppress(Refused):
                data[path] = entries[path].read()
                room -= entries[path].size
    return data


def _quoted_names(code: Mapping[str, bytes]) -> Iterator[str]:
    for path, contents in code.items():
        for text in code_in(path, contents):
            yield from (readable(name).casefold() for name in _QUOTED_NAME.findall(text))
