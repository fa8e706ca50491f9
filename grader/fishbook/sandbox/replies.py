"""What a student's child saw, as it travels: for each request the raw numbers of its arrays, and a text of JSON.

Right answers often give the very same bytes, however they are written. Those are read, and so judged, only once.
"""

import json
from functools import lru_cache
from io import BytesIO
from typing import Any

from fishbook.engine import Observation
from fishbook.sandbox.serving import WithBytes, encode

MOST_REMEMBERED = 400
LONGEST_TEXT, LONGEST_ARRAYS = 2**15, 2**17  # in bytes, of one that is remembered


class Replies:
    """The child's side."""

    def __init__(self) -> None:
        self._bytes = BytesIO()
        self._lengths: list[tuple[int, int]] = []

    @property
    def size(self) -> int:
        return self._bytes.tell()

    def add(self, observations: list[Observation]) -> None:
        start = self.size
        as_json = [seen.to_json(self._bytes) for seen in observations]
        self._lengths.append((self.size - start, self._bytes.write(encode(as_json).encode())))

    def packed(self) -> WithBytes:
        return WithBytes(self._lengths, self._bytes.getvalue())


def unpacked(lengths: Any, attached: bytes, counts: list[int]) -> list[list[Observation]]:
    """`counts` has the number of trials of each request. The first at least must have been answered.

    It comes from a student's process, so anything else is a ValueError.
    """
    if not (isinstance(lengths, list) and 0 < len(lengths) <= len(counts)):
        raise ValueError("not one reply for each request")
    stream, replies = BytesIO(attached), []
    try:
        for (arrays_length, text_length), count in zip(lengths, counts, strict=False):
            arrays, text = stream.read(arrays_length), stream.read(text_length)
            read = _remembered if len(text) <= LONGEST_TEXT and len(arrays) <= LONGEST_ARRAYS else _read
            replies.append(list(read(text, arrays, count)))
    except (TypeError, OverflowError, RecursionError) as error:
        raise ValueError("not a reply") from error
    return replies


def _read(text: bytes, arrays: bytes, count: int) -> list[Observation]:
    stream = BytesIO(arrays)
    return [Observation.from_json(seen, stream) for seen, _ in zip(json.loads(text), range(count), strict=True)]


_remembered = lru_cache(MOST_REMEMBERED)(_read)
