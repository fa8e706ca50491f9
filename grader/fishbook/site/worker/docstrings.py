"""Tell the kit's docstrings and comments from a learner's own, whatever language and version they are from."""

from contextlib import suppress

from fishbook.authoring import Chapter
from fishbook.site.worker.fetching import NotFetched
from fishbook.site.worker.files import SiteFiles
from fishbook.workspace.fingerprints import Record
from fishbook.workspace.rewording import Rewording
from fishbook.workspace.scanning import texts_in
from fishbook.workspace.switching import with_those_of_packs


class Docstrings:
    def __init__(self, files: SiteFiles, chapter: Chapter, record: Record | None = None) -> None:
        """`record` is that of an opened workspace."""
        self._files, self._chapter, self._record = files, chapter, record or Record()
        self._rewording: Rewording | None = None

    def reworded(self, text: str) -> str:
        """With the kit's words as they are today, in the present language. If that fails, the text as it is."""
        with suppress(Exception, NotFetched):
            if self._rewording is None:
                self._files.learn_every_language()
                known = with_those_of_packs(self._record)
                self._rewording = Rewording([self._chapter], known, keeps_old_english=False)
            new = self._rewording.of_file(text, self._chapter, "\n").source
            return new if code_of(new) == code_of(text) else text
        return text

    def are_all_that_differs(self, one: str, other: str) -> bool:
        return one == other or (code_of(one) == code_of(other) and self.reworded(one) == self.reworded(other))


def has_other_docstrings(text: str, stub: str) -> bool:
    """Rewording is slow to start, and most parts have no need of it."""
    usual = {found.owner: found.body for found in texts_in(stub) if found.owner is not None}
    return any(found.body != usual.get(found.owner, found.body) for found in texts_in(text) if found.owner is not None)


def code_of(text: str) -> str:
    """Without docstrings, comments and white space."""
    kept, position = [], 0
    for found in texts_in(text):
        kept.append(text[position : found.start - len(found.quotes)])
        position = found.stop + len(found.quotes)
    return without_space("".join([*kept, text[position:]]))


def without_space(text: str) -> str:
    return "".join(text.split())
