"""The one error that users see as a sentence, never as a traceback."""


class FishbookError(Exception):
    """Something the user can put right. The text names the cause."""
