"""The words on the screen, and the keys that change them."""

import re
from collections import Counter
from dataclasses import dataclass, field

from fishbook.report import hints
from fishbook import report
from fishbook.authoring import Exercise
from fishbook.engine.results import Result
from fishbook.report import Line
from fishbook.watch.board import Board


@dataclass
class Page:
    progress: list[Line]  # the first to go when the window is small
    news: list[list[Line]]  # each is a remark, or a verdict that has just passed
    body: list[Line]  # its first line always stays in view
    important: range  # the lines of the body to scroll to
    status: list[Line]
    keys: str
    is_waiting: bool = False


@dataclass
class View:
    has_keys: bool
    is_listing: bool = False
    hints_shown: Counter[Exercise] = field(default_factory=Counter)

    def press(self, key: str, board: Board) -> None:
        if key == "l":
            self.is_listing = not self.is_listing
        elif key == "h" and (exercise := board.current):
            self.is_listing = False
            self.hints_shown[exercise] = (self.hints_shown[exercise] + 1) % (hints.STEPS + 1)

    def page(self, board: Board) -> Page:
        current = board.current
        body, important = _listing(board) if self.is_listing else self._verdict(board, current)
        is_waiting = current is not None and current not in board.results
        news = [] if self.is_listing else _news(board)
        return Page(_progress(board), news, body, important, _status(board), self._keys(current), is_waiting)

    def _verdict(self, board: Board, exercise: Exercise | None) -> tuple[list[Line], range]:
        if not board.exercises:
            return [Line(f"The chapter files are gone. To write new ones: {report.command('init')}", "red")], range(0)
        if exercise is None:
            return [Line("Every exercise passes. Well done!", "green")], range(0)
        result = board.results.get(exercise)
        lines = list(report.details(result)) if result else [Line(f"Checking {exercise.id} ...")]
        important = _first_message(lines)
        for step in range(1, self.hints_shown[exercise] + 1):
            hint = list(hints.lines(exercise, step))
            lines += [Line(), *hint]
            important = range(len(lines) - len(hint), len(lines))
        return lines, important

    def _keys(self, exercise: Exercise | None) -> str:
        if not self.has_keys:
            hint = f"For a hint: {report.command(f'hint {report.short_name(exercise)}')}   " if exercise else ""
            return f"{hint}Ctrl-C quits."
        shown = self.hints_shown[exercise] if exercise else 0
        hint = "h hint" if shown == 0 else "h hide hints" if shown == hints.STEPS else "h next hint"
        return "   ".join([hint] * bool(exercise) + ["l back" if self.is_listing else "l list", "q quit"])


def _first_message(lines: list[Line]) -> range:
    """The explanation of the first failure, with the line of code that it quotes."""
    start = stop = next((number for number, line in enumerate(lines) if line.colour == "cyan"), 0)
    while stop < len(lines) and (lines[stop].colour == "cyan" or lines[stop].text.startswith(" " * 6)):
        stop += 1
    return range(start, stop)


def _all_results(board: Board) -> list[Result]:
    return [board.results.get(exercise) or Result(exercise, "todo") for exercise in board.exercises]


def _progress(board: Board) -> list[Line]:
    busy = {exercise.chapter.id for exercise in board.unchecked}
    lines = report.progress(_all_results(board))
    return [
        Line(re.sub(r"[ \d]\d/\d+$", " ...", line.text)) if line.text.split()[0] in busy else line for line in lines
    ]


def _news(board: Board) -> list[list[Line]]:
    passed = [board.results[exercise] for exercise in board.edited if board.status(exercise) == "passed"]
    remarks = [[Line(remark, "yellow")] for remark in board.remarks[:1]]
    return remarks + [list(report.details(result)) for result in passed[-1:] + board.trained]


def _status(board: Board) -> list[Line]:
    unchecked = board.unchecked
    if unchecked:
        return [Line(f"Checking {unchecked[0].id if len(unchecked) == 1 else f'{len(unchecked)} more'} ...")]
    failing = [e.id for e in board.exercises if board.status(e) in ("failed", "missing") and e is not board.current]
    more = f" and {len(failing) - 2} more" * (len(failing) > 2)
    elsewhere = f"  Also look at {', '.join(failing[:2])}{more}." * bool(failing)
    return [Line(report.tally(_all_results(board)) + elsewhere)]


def _listing(board: Board) -> tuple[list[Line], range]:
    lines, current, at = [Line("Exercises")], board.current, 0
    for exercise in board.exercises:
        label, colour = report.HEADINGS.get(board.status(exercise), ("...", None))
        at = len(lines) if exercise is current else at
        lines.append(Line(f"{'>' if exercise is current else ' '} {label:<8}{exercise.id}", colour))
    return lines, range(max(at - 2, 0), min(at + 4, len(lines)))
