"""The one error that users see as a sentence, never as a traceback."""

from fishbook.basics.text import as_text
from fishbook.basics.words import Words


class FishbookError(Exception):
    """Something the user can put right. The text names the cause."""

    def __init__(self, *sentences: Words) -> None:
        super().__init__(*sentences)
        self.sentences = sentences

    def __str__(self) -> str:
        return as_text(" ".join(map(str, self.sentences)))  # it may quote a user's file name or code
