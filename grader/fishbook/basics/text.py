"""Keep users' text from steering the terminal that shows it."""

import re

_STEERING = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # control characters, but for tab and newline
    r"\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"  # these turn text around, or break its line
    r"\ud800-\udfff]"  # the bytes of a file name that are no text
)


def as_text(text: str) -> str:
    r"""Spell out each such character as Python would, for example as \x1b. Doing so twice changes nothing more."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)
