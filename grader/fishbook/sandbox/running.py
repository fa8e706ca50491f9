"""Run a request in a child. Every front does it this way, so code that hangs or crashes gets one verdict from all."""

import math
from typing import Any

from fishbook.basics.words import say
from fishbook.engine import CodeFiles, Observation, Request, run_here, watched
from fishbook.sandbox import Child, ChildFailed, serving

ALL_IMPORTS_SECONDS = 60  # the engine's clock does not count them


def backstop(request: Request) -> float:
    """The engine and the watchdog keep the real limits. This one is for code that gets round them."""
    return request.seconds_in_all + ALL_IMPORTS_SECONDS


def observations_in(reply: Any, request: Request, child: Child) -> list[Observation]:
    try:
        return [Observation.from_json(seen) for seen, _ in zip(reply, request.trials, strict=True)]
    except (TypeError, ValueError):
        raise disturbed(child) from None


def disturbed(child: Child) -> ChildFailed:
    """End a child whose reply is unusable."""
    child.close()
    return ChildFailed("output", say("Your code disturbed the checks, so that they gave no usable result."))


def lost(request: Request, failure: ChildFailed) -> list[Observation]:
    """What a request comes to when it ends its child. The next one gets a new child, so it costs only this one."""
    return [Observation.stopped(failure.kind, failure.message) for _ in request.trials]


def run_watched(code_files: CodeFiles, request: Request, first_step: float = math.inf) -> list[Observation]:
    with watched(serving.tell, first_step) as watchdog:
        return run_here(code_files, request, watchdog)
