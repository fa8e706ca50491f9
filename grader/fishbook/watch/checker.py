"""Keep a worker going: hand it each save, and replace it when the learner's code hangs it or kills it."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from fishbook import report
from fishbook.engine.exercise import Exercise
from fishbook.engine.results import Result
from fishbook.errors import FishbookError
from fishbook.watch import messages
from fishbook.watch.saves import Saves

PATIENCE_SECONDS = 0.3  # with code that goes on running after a newer save
MOST_FALSE_STARTS = 3

STUCK = (
    "Your code was still running after {:.0f} seconds, so it was stopped. One call seems never to return. "
    "Look for a huge number or array, an endless iterator, or something that waits."
)
CRASHED = "Python itself stopped while it ran your code ({}). It may have run out of memory, or recursed too deeply."


class Checker:
    _round: int  # the one that the worker last spoke of
    _marking: str | None  # the exercise that it is on
    _limit: float | None  # seconds; set while the learner's code runs

    def __init__(self, folder: Path, saves: Saves) -> None:
        self._saves = saves
        self._job: dict[str, Any] = {"round": 0, "folder": str(folder), "given_up": {}, "exercises": []}
        self._memories: dict[str, Any] = {}
        self._false_starts = 0
        self._start()

    def check(self, exercises: Sequence[Exercise]) -> None:
        """Mark these, in this order, in place of whatever is being marked now."""
        chapters = sorted({exercise.chapter.id for exercise in exercises})
        ids = [exercise.id for exercise in exercises]
        ids[1:] = sorted(ids[1:], key=self._job["given_up"].__contains__)  # what hung before must not hold up the rest
        self._job |= {"round": self._job["round"] + 1, "chapters": chapters, "exercises": ids, "given_up": {}}
        self._waited = 0.0
        self._send()

    def results(self, seconds: float) -> Iterator[Result]:
        """Those that arrive within this time."""
        ends_at = time.monotonic() + seconds
        with suppress(queue.Empty):
            while (left := ends_at - time.monotonic()) > 0:
                if result := self._handle(*self._inbox.get(timeout=left)):
                    yield result
                    if not self._job["exercises"]:
                        return
        self._waited += seconds  # not read from a clock, which would run on while the computer sleeps
        if self._limit is not None:
            is_outdated = self._round != self._job["round"]
            if self._waited > (PATIENCE_SECONDS if is_outdated else self._limit):
                self._replace(STUCK.format(self._limit))

    def close(self) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._requests.close()

    def _handle(self, round: int | None, kind: str, *details: Any) -> Result | None:
        if round and round != self._round:
            self._round, self._marking = round, None
        match kind:
            case "result" if round == self._job["round"]:
                self._false_starts = 0
                self._job["exercises"].remove(details[0]["exercise"])
                return messages.unpack(details[0])
            case "file" if round == self._job["round"]:
                self._saves.add(*details)
            case "memory":
                self._memories[details[0]] = details[1]
            case "marking":
                self._marking = details[0]
            case "running":
                self._limit, self._waited = details[0], 0.0
            case "error":
                self._replace(f"The checks broke down on this code ({details[0]}). See `{report.command('check')}`.")
            case "ended":
                self._replace(CRASHED.format(f"exit status {self._process.wait()}"))
        return None

    def _replace(self, reason: str) -> None:
        self.close()
        if self._marking and self._round == self._job["round"]:
            self._job["given_up"][self._marking] = reason
        elif self._round in (0, self._job["round"]):
            self._false_starts += 1
            if self._false_starts > MOST_FALSE_STARTS:
                raise FishbookError(f"The checks cannot run. {reason}")
        self._start()
        self._send()

    def _start(self) -> None:
        # The worker finds the same packages as this process, and no file of the learner's by accident.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MPLBACKEND": "agg"}
        command = [sys.executable, "-P", "-m", "fishbook.watch.worker"]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
        assert self._process.stdin
        self._requests = self._process.stdin
        self._inbox: queue.Queue[list[Any]] = queue.Queue()
        self._unsent_memories = self._memories
        self._round, self._marking, self._limit, self._waited = 0, None, None, 0.0
        threading.Thread(target=_read, args=(self._process, self._inbox), daemon=True).start()

    def _send(self) -> None:
        job, self._unsent_memories = self._job | {"memories": self._unsent_memories}, {}
        with suppress(OSError):  # a worker that has died is noticed by its reader
            messages.send(self._requests, job)


def _read(process: "subprocess.Popen[bytes]", inbox: "queue.Queue[list[Any]]") -> None:
    assert process.stdout
    with process.stdout, suppress(ValueError):  # its last line may be cut short
        for line in process.stdout:
            inbox.put(json.loads(line))
    inbox.put([None, "ended"])
