"""Look a wording up in the gettext catalogs: the kit's, and one for each pack.

A catalog is `translations/LANGUAGE.po`. Babel is slow to read one, so what it found is kept in a cache.
"""

import json
import string
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fishbook.basics import language, paths

if TYPE_CHECKING:
    from babel.messages import Message as Entry

FOLDER = "translations"
HAS_GAPS = "python-brace-format"  # the flag of an entry whose braces are gaps
GLOSSARY = "glossary.toml"

Glossary = dict[str, dict[str, Any]]  # a table for each English term

_owners = [paths.PACKAGE]
_given: dict[str, dict[str, str]] = {}


def add_pack(folder: Path) -> None:
    _owners.append(folder)
    everything_in.cache_clear()


def catalog_path(owner: Path, code: str) -> Path:
    return owner / FOLDER / f"{code}.po"


def terms_of(owner: Path) -> Glossary:
    """Its glossary, or an empty one."""
    import tomllib

    file = owner / FOLDER / GLOSSARY
    return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}


def translation(wording: str) -> str | None:
    """None in English, and where there is none. The other languages have no plural, so the singular finds both."""
    code = language.current()
    return None if code == language.ENGLISH else everything_in(code).get(wording)


def characters(code: str) -> set[str]:
    return set("".join(everything_in(code).values()))


def forms_of(entry: "Entry") -> tuple[str, ...]:
    return (entry.id,) if isinstance(entry.id, str) else tuple(entry.id)


def translation_of(entry: "Entry") -> str:
    return entry.string if isinstance(entry.string, str) else next(iter(entry.string or ()), "")


def gaps_in(wording: str) -> set[tuple[str, str]]:
    """The name and format of each {gap}. A ValueError means that a brace has no partner."""
    parts = string.Formatter().parse(wording)
    return {(name, f"!{kind}:{form}" if kind else form or "") for _, name, form, kind in parts if name is not None}


def has_right_gaps(translated: str, wordings: tuple[str, ...]) -> bool:
    """Are they just those of the English? With a singular and a plural, they are those of the plural."""
    try:
        return gaps_in(translated) == gaps_in(wordings[-1])
    except ValueError:
        return False


def add_entries(code: str, found: dict[str, str]) -> None:
    """For a browser, which has no catalogs to read. It is given `everything_in` them."""
    _given[code] = found
    everything_in.cache_clear()


@cache
def everything_in(code: str) -> dict[str, str]:
    """The kit's own translation of a wording comes before any pack's."""
    if code in _given:  # a pack's catalog may be there too, but not Babel
        return _given[code]
    found: dict[str, str] = {}
    for owner in reversed(_owners):
        found |= entries(catalog_path(owner, code))
    return found


@cache
def entries(path: Path) -> dict[str, str]:
    """A catalog's usable translations, by their English. One that is absent or damaged leaves its words in English."""
    try:
        contents = path.read_bytes()
    except OSError:
        return {}
    name = f"{path.stem}-{len(contents)}-{zlib.crc32(contents):08x}.json"
    for folder in _cache_folders(path):
        with suppress(OSError, ValueError):  # a file that is cut short is no JSON, and is made again
            return json.loads((folder / name).read_bytes())
    found = _read_with_babel(contents)
    for folder in _cache_folders(path):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(json.dumps(found, ensure_ascii=False), encoding="utf-8")
            break
    return found


def _cache_folders(catalog: Path) -> Iterator[Path]:
    """Finding the user's own takes longer than reading a catalog, but the kit's folder may be read-only."""
    if catalog.is_relative_to(paths.PACKAGE):
        yield catalog.parent / "__pycache__"
    yield paths.cache_folder() / FOLDER


def _read_with_babel(contents: bytes) -> dict[str, str]:
    import codecs
    import io

    from babel.messages.pofile import PoFileError, read_po

    try:
        catalog = read_po(io.BytesIO(contents.removeprefix(codecs.BOM_UTF8)), abort_invalid=True)
    except (PoFileError, ValueError):
        return {}
    found = {}
    for entry in catalog:
        wordings, translated = forms_of(entry), translation_of(entry)
        if not (entry.id and translated) or entry.fuzzy:
            continue
        if HAS_GAPS not in entry.flags or has_right_gaps(translated, wordings):
            found[wordings[0]] = translated
    return found
