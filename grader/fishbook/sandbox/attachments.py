"""Bytes that travel in front of a line of JSON. As text they would be encoded, scanned and decoded, which is slow.

Such a message is `#`, their count in twelve digits, the bytes, and then the line. The bytes may hold newlines.
"""

import re

_HEAD = re.compile(rb"#(\d{12})")
_HEAD_BYTES = 13


def head(attached: bytes) -> bytes:
    return b"#%012d" % len(attached) if attached else b""


def line_start(message: bytes | bytearray) -> int:
    """Where the line begins. The message need not have come that far yet."""
    found = _HEAD.match(message)
    return _HEAD_BYTES + int(found[1]) if found else 0


def split(message: bytes) -> tuple[bytes, bytes]:
    """The attached bytes, and the line."""
    start = line_start(message)
    return message[_HEAD_BYTES:start], message[start:]
