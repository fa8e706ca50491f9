"""Where the changed parts lie in a downloaded file, so that opening it again gives the very same parts.

The text alone does not say whether a helper was written below one exercise or above the next.
"""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress

from fishbook.authoring.exported import digest
from fishbook.site.parts import spans

FILE = ".parts.json"  # beside the chapter files
FORMAT = 1

Seams = tuple[str, dict[str, tuple[int, int]]]  # a file's digest, and for each changed part, its lines [start:stop]


def seams_of(data: bytes, parts: Mapping[str, str], changed: Collection[str]) -> Seams:
    """`data` is the file that the `parts` make."""
    return digest(data), {id: (span.start, span.stop) for id, span in spans(parts).items() if id in changed}


def as_file(by_chapter: Mapping[str, Seams]) -> bytes:
    return f"{json.dumps({'format': FORMAT, 'chapters': by_chapter})}\n".encode()


def changed_parts(record: bytes, chapter_id: str, data: bytes) -> dict[str, str] | None:
    """None if the chapter's file has been edited since, or the `record` says nothing of it."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        table = json.loads(record)
        written, spans = table["chapters"][chapter_id]
        if table["format"] == FORMAT and written == digest(data):
            lines = data.decode().replace("\r\n", "\n").split("\n")
            return {id: "\n".join(lines[start:stop]) for id, (start, stop) in spans.items()}
    return None
