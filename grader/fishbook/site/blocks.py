"""Words as the page shows them. It makes text nodes of all this, so nothing here is ever read as HTML."""

from collections.abc import Iterable
from typing import Any, Literal

from fishbook.basics.text import as_text
from fishbook.basics.words import Words

Json = dict[str, Any]
Tone = Literal["plain", "cause", "soft", "note", "item"]


def prose(words: Words) -> list[str]:
    """Text and code in turn. Code is what stands between backticks."""
    text = as_text(str(words))
    return text.split("`") if text.count("`") % 2 == 0 else [text]


def paragraph(words: Words, tone: Tone = "plain") -> Json:
    return {"kind": "paragraph", "text": prose(words), "tone": tone}


def code(lines: Iterable[Words], is_python: bool = False) -> Json:
    return {"kind": "code", "text": as_text("\n".join(map(str, lines))), "isPython": is_python}


def links(ids: Iterable[str]) -> Json:
    """To the pages of items."""
    return {"kind": "links", "ids": list(ids)}


def closed(summary: Words, inside: Iterable[Json]) -> Json:
    """For what most readers do not need."""
    return {"kind": "closed", "summary": str(summary), "blocks": list(inside)}
