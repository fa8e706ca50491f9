"""Stop at an author's slip before a command meets it halfway. A pack that was sound is remembered until it changes."""

import functools
import hashlib

from fishbook import engine
from fishbook.authoring import Pack, cache
from fishbook.basics import paths, translations
from fishbook.basics.browser import IN_A_BROWSER


@functools.cache  # an assignment may leave some of its items out afterwards
def require_sound(pack: Pack) -> None:
    if pack.folder == paths.BOOK or pack.is_exported:  # the book's tests prove it, and `pack export` the other
        return
    if IN_A_BROWSER:  # the site was built only if its packs were sound
        return
    name, digest = f"sound-packs/{hashlib.sha256(bytes(pack.folder)).hexdigest()[:32]}", _digest(pack)
    if (kept := cache.read(name)) is not None and kept.tobytes() == digest:
        return
    with engine.keeping_random_state():
        for chapter in pack.chapters:
            for slip in engine.slips_in_chapter(chapter):
                raise slip
    cache.keep(name, digest)


def _digest(pack: Pack) -> bytes:
    folders = [pack.solutions_folder, *(pack.folder / chapter.id for chapter in pack.chapters)]
    folders += [pack.folder / translations.FOLDER, paths.PACKAGE / "engine" / "proofs"]  # a newer kit finds more
    files = [*pack.folder.iterdir(), *(file for folder in folders for file in folder.rglob("*"))]
    digest = hashlib.sha256()
    for file in sorted(file for file in files if file.suffix in (".py", ".toml", ".po") and file.is_file()):
        digest.update(bytes(file) + b"\0" + file.read_bytes() + b"\0")
    return digest.digest()
