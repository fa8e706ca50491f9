"""Draw a page: over the whole window in a terminal, and as a growing log anywhere else."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from rich.cells import chop_cells
from rich.console import Console
from rich.control import Control
from rich.screen import Screen
from rich.text import Text

from fishbook import report
from fishbook.authoring import Words, say
from fishbook.report import Line, show
from fishbook.watch.page import Page


class Log:
    size = (report.WIDEST, 0)

    def __init__(self) -> None:
        self._printed: list[list[Line]] = []
        self._status: Line | None = None
        self._told: list[list[Line]] = []  # the verdicts and remarks that have been shown since the last save

    def press(self, key: str) -> None:
        """There is nothing to scroll."""

    def saved(self) -> None:
        self._told = []

    def draw(self, page: Page, is_final: bool) -> None:
        blocks = [*page.news, page.body]
        untold = [block for block in blocks if block not in self._told]
        if untold and not page.is_waiting:
            self._told += untold
            if blocks != self._printed:  # or the save has changed nothing
                self._status = None
                show([Line(), *chain(*untold)])
            self._printed = blocks
        if is_final and page.status != self._status:
            self._status = page.status
            show([Line(), page.status, _side_by_side(page.keys)])


class Window:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._body: list[Line] = []
        self._top: int | None = None  # None until the learner scrolls
        self._drawn_top = self._last_top = self._room = 0

    @property
    def size(self) -> tuple[int, int]:
        return self._console.size

    def press(self, key: str) -> None:
        moves = {"up": -1, "k": -1, "down": 1, "j": 1, "page up": -self._room, "page down": self._room, " ": self._room}
        if key in moves:
            starts_again = key == " " and self._drawn_top == self._last_top
            self._top = self._drawn_top = 0 if starts_again else self._drawn_top + moves[key]

    def saved(self) -> None:
        """Each drawing replaces the last."""

    def draw(self, page: Page, is_final: bool) -> None:
        width, height = self.size
        rows = [Text(line.text, style=line.colour or "") for line in self._fit(page, width, height)]
        with self._console:
            self._console.control(Control.home())
            self._console.print(Screen(Text("\n", no_wrap=True, overflow="crop").join(rows)), end="")

    def _fit(self, page: Page, width: int, height: int) -> list[Line]:
        def rows(lines: list[Line]) -> list[Line]:
            return [Line(row, line.colour) for line in lines for row in self._rows(line.text, width)]

        if page.body != self._body:
            self._body, self._top = page.body, None
        news, body, status = rows([*chain(*page.news)]), rows(page.body), rows([page.status])
        spaced_news = [*news, Line()] if news else []
        for above in ([*page.progress, Line(), *spaced_news], spaced_news):
            if len(above) + len(body) + len(status) + 2 <= height:
                return [*above, *body, Line(), *status, _side_by_side(page.keys)]

        pinned = news[: max(height // 3, height - len(body) - 2)] + rows(page.body[:1])
        rest = rows(page.body[1:])
        self._room = max(height - len(pinned) - 2, 1)
        self._last_top = max(len(rest) - self._room, 0)
        start, stop = (len(rows(page.body[1:end])) for end in (page.important.start, page.important.stop))
        wanted = min(start, stop - self._room) if self._top is None else self._top
        top = self._drawn_top = max(0, min(wanted, self._last_top))
        keys = list(page.keys)
        if self._last_top:
            wording = "space more ({first}-{last} of {total})"
            keys.append(say(wording, first=top + 1, last=top + self._room, total=len(rest)))
        return [*pinned, *rest[top : top + self._room], status[0], _side_by_side(keys)]

    def _rows(self, text: str, width: int) -> list[str]:
        text, encoding = text.expandtabs().replace("\n", "\\n"), self._console.encoding
        return chop_cells(text.encode(encoding, "backslashreplace").decode(encoding), width) or [""]


def _side_by_side(keys: list[Words]) -> Line:
    return Line("   ".join(map(str, keys)))


@contextmanager
def display() -> Iterator[Log | Window]:
    if sys.platform == "win32":
        os.system("")  # this leaves an older Windows console with its escape codes switched on
    console = Console()
    if sys.stdout.isatty() and not (console.is_dumb_terminal or console.legacy_windows):
        with console.screen():
            yield Window(console)
    else:
        yield Log()
