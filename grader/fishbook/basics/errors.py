"""The one error that users see as a sentence, never as a traceback."""

from fishbook.basics.text import as_text


class FishbookError(Exception):
    """Something the user can put right. The text names the cause."""

    def __str__(self) -> str:
        return as_text(super().__str__())  # it may quote a user's file name or code
