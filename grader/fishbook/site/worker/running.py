"""Run a request where only the page can stop it, by ending the whole worker.

The page then starts a new worker, and gives it the same job with that request marked as lost. So code that hangs or
crashes Python costs what it costs in a terminal.
"""

import hashlib
import json
import math
from collections.abc import Mapping

from fishbook.authoring import say
from fishbook.basics.stuck import GRACE_SECONDS, STUCK
from fishbook.engine import CodeFiles, Memory, Observation, Request, run_here, watched
from fishbook.site.worker import page

CRASHED = say("Python crashed while it ran your code.")
SECONDS_BETWEEN_REQUESTS = 120  # for a pack's own code, which has no other limit here


class WatchedRunner:
    def __init__(self, memory: Memory) -> None:
        self.lost: Mapping[str, str] = {}  # "time" or "crash", by the key of a request
        self._memory = memory

    def __call__(self, code_files: CodeFiles, request: Request) -> list[Observation]:
        key = hashlib.sha256(json.dumps(request.to_json()).encode()).hexdigest()
        if kind := self.lost.get(key):
            self._memory.do_not_keep()
            return [Observation.stopped(kind, STUCK if kind == "time" else CRASHED) for _ in request.trials]
        page.tell({"request": key})
        with watched(_tell) as watchdog:
            observations = run_here(code_files, request, watchdog)
        page.tell({"request": None, "allow": SECONDS_BETWEEN_REQUESTS})
        # A browser has only the clock on the wall, which runs on while a phone sleeps. So a new try must be a real one.
        if any(seen.crash and seen.crash.timed_out for seen in observations):
            self._memory.do_not_keep()
        return observations


def _tell(kind: str, value: float) -> None:
    if kind == "progress":
        page.tell({"share": value})
    elif math.isfinite(value):
        page.tell({"allow": value + GRACE_SECONDS})
