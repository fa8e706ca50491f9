"""Fetch a file of the site when Python first opens it, so that nobody waits for digits that they do not need."""

import gzip
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from fishbook.engine import off_the_clock
from fishbook.site.worker import page


class NotFetched(KeyboardInterrupt):
    """No verdict may come of this. The engine lets a KeyboardInterrupt through."""


def fetch_when_opened(paths: Iterable[str], fetch: Callable[[str], Any], write: Callable[[str, bytes], None]) -> None:
    """`fetch` gives a file's gzip, or None. `write` is JavaScript's, which the guard around checked code lets be."""
    absent = set(paths)
    for path in absent:
        Path(path).parent.mkdir(parents=True, exist_ok=True)

    def bring(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], str | os.PathLike):
            return
        if (path := os.fspath(arguments[0])) in absent:
            page.tell({"isFetching": True})
            with off_the_clock():
                if not (packed := fetch(path)):
                    raise NotFetched
                try:
                    write(path, gzip.decompress(packed.to_bytes()))
                except (OSError, EOFError) as error:  # a school's or a hotel's login page, say
                    raise NotFetched from error
            absent.remove(path)
            page.tell({"isFetching": False})

    sys.addaudithook(bring)
