"""Keep a worker going: hand it each save, and replace it when the learner's code hangs it or kills it."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fishbook.engine import packing
from fishbook import report
from fishbook.sandbox.running import backstop
from fishbook.sandbox import ChildFailed, LocalLauncher
from fishbook.authoring import Exercise
from fishbook.engine.run.runner import Request
from fishbook.engine.results import Result
from fishbook.basics.errors import FishbookError
from fishbook.watch.saves import Saves

PATIENCE_SECONDS = 0.3  # with code that goes on running after a newer save
MOST_FALSE_STARTS = 3


class WorkerLink:
    _round: int  # the one that the worker last spoke of
    _marking: str | None  # the exercise that it is on
    _request: Request | None  # set while the learner's code runs

    def __init__(self, folder: Path, saves: Saves) -> None:
        self._saves = saves
        self._job: dict[str, Any] = {"round": 0, "folder": str(folder), "exercises": []}
        self._memories: dict[str, Any] = {}
        self._troublesome: set[str] = set()  # exercises that have ended a worker since the last save
        self._false_starts = 0
        self._launcher = LocalLauncher("fishbook.watch.worker:get_ready")
        self._start()

    def check(self, exercises: Sequence[Exercise]) -> None:
        """Mark these, in this order, in place of whatever is being marked now."""
        chapters = sorted({exercise.chapter.id for exercise in exercises})
        ids = [exercise.id for exercise in exercises]
        ids[1:] = sorted(ids[1:], key=self._troublesome.__contains__)  # what hung before must not hold up the rest
        self._troublesome.clear()
        self._job |= {"round": self._job["round"] + 1, "chapters": chapters, "exercises": ids}
        self._job |= {"lost": {}, "given_up": {}}
        self._saved_at = time.monotonic()
        self._send()

    def results(self, seconds: float) -> Iterator[Result]:
        """Those that arrive within this time."""
        ends_at = time.monotonic() + seconds
        try:
            while replies := self._worker.listen(ends_at - time.monotonic()):
                if result := self._handle(*replies[0]):
                    yield result
                    if not self._job["exercises"]:
                        return
        except ChildFailed as failure:
            self._note(failure)
            self._replace()
        is_outdated = self._request is not None and self._round != self._job["round"]
        if is_outdated and time.monotonic() > self._saved_at + PATIENCE_SECONDS:
            self._replace()

    def close(self) -> None:
        self._launcher.close()

    def _handle(self, round: int, kind: str, *details: Any) -> Result | None:
        if round != self._round:
            self._round, self._marking = round, None
            self._expect(None)
        match kind:
            case "result" if round == self._job["round"]:
                self._false_starts = 0
                self._job["exercises"].remove(details[0]["exercise"])
                return packing.unpack(details[0])
            case "file" if round == self._job["round"]:
                self._saves.add(*details)
            case "memory":
                self._memories[details[0]] = details[1]
            case "marking":
                self._marking = details[0]
            case "running":
                self._expect(Request(*details[0]) if details[0] else None)
        return None

    def _expect(self, request: Request | None) -> None:
        self._request = request
        self._worker.allow(backstop(request) if request else math.inf)

    def _note(self, failure: ChildFailed) -> None:
        """Tell the next worker what not to try again."""
        if self._round not in (0, self._job["round"]):
            return  # it was busy with code that has been changed since
        if self._request:
            self._job["lost"][json.dumps(self._request)] = [failure.kind, failure.message]
            self._troublesome.add(self._request.exercise)
        elif self._marking:
            reason = f"The checks broke down on this code. {failure} See `{report.command('check')}`."
            self._job["given_up"][self._marking] = reason
        else:
            self._false_starts += 1
            if self._false_starts > MOST_FALSE_STARTS:
                raise FishbookError(f"The checks cannot run. {failure}")

    def _replace(self) -> None:
        self._worker.close()
        self._start()
        self._send()

    def _start(self) -> None:
        self._worker = self._launcher.start()
        self._unsent_memories = self._memories
        self._round, self._marking, self._request = 0, None, None

    def _send(self) -> None:
        self._worker.send(self._job | {"memories": self._unsent_memories})
        self._unsent_memories = {}
