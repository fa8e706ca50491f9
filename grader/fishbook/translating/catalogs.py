"""Read a catalog with Babel, and bring it up to date with the English."""

import io
from collections.abc import Iterable
from pathlib import Path

from babel.messages import Catalog, pofile

from fishbook.basics.errors import FishbookError
from fishbook.basics.files import write_whole
from fishbook.basics.translations import HAS_GAPS
from fishbook.basics.version import VERSION
from fishbook.basics.words import english
from fishbook.translating.in_source import Wording

MOST_REMARKS = 4
HEADER = "# Correct a translation here, with any gettext editor. It takes effect at the next run."


def template(wordings: Iterable[Wording], owner: Path) -> Catalog:
    """The English. Places have no line numbers, or every edit of the code would change the catalogs."""
    catalog = Catalog()
    for wording in wordings:
        if not wording.english[0]:
            continue
        place = wording.file.relative_to(owner) if wording.file.is_relative_to(owner) else wording.file
        entry = catalog.add(
            wording.english if len(wording.english) == 2 else wording.english[0],
            locations=[(place.as_posix(), None)],  # type: ignore[list-item]
            auto_comments=wording.remarks,
        )
        del entry.auto_comments[MOST_REMARKS:]
        entry.flags = {HAS_GAPS} if wording.has_gaps else set()  # Babel would guess, and take "1% of" for a gap
    return catalog


def read(path: Path) -> Catalog:
    try:
        return pofile.read_po(io.StringIO(path.read_text(encoding="utf-8-sig")), abort_invalid=True)
    except (OSError, ValueError, pofile.PoFileError) as error:
        raise FishbookError(english("{path} cannot be read: {error}", path=str(path), error=str(error))) from error


def update(path: Path, wanted: Catalog, code: str) -> None:
    """A sentence that has changed keeps its old translation, marked as fuzzy. That is not shown until it is mended."""
    catalog = read(path) if path.exists() else _empty(code)
    created = catalog.creation_date
    gone = [entry for entry in catalog if entry.id and entry.id not in wanted]
    catalog.update(wanted, no_fuzzy_matching=not gone)
    catalog.creation_date = created
    for entry in catalog:
        if entry.id:
            entry.flags = (entry.flags & {"fuzzy"}) | wanted[entry.id].flags
            # Babel reads a stale entry's earlier English, `#| msgid`, as a translator's comment.
            entry.user_comments = [comment for comment in entry.user_comments if not comment.startswith("|")]
    write(path, catalog)


def _empty(code: str) -> Catalog:
    """Babel would fill the header with stand-in names and addresses."""
    catalog = Catalog(code, header_comment=HEADER, project="fishbook", version=VERSION, fuzzy=False)
    catalog.msgid_bugs_address = catalog.last_translator = catalog.language_team = ""
    catalog.revision_date = catalog.creation_date
    return catalog


def write(path: Path, catalog: Catalog) -> None:
    text = io.BytesIO()
    pofile.write_po(text, catalog, width=0, ignore_obsolete=True, include_previous=True, include_lineno=False)
    write_whole(path, text.getvalue())
