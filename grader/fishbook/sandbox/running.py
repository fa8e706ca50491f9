"""Probe in a child process. Every front does it this way, so code that hangs or crashes gets one verdict from all."""

from typing import Any

from fishbook.authoring import Cause
from fishbook.engine import CodeFiles, Observation, Request, run_here
from fishbook.engine.run.observation import Crash
from fishbook.sandbox import Child, ChildFailed
from fishbook.sandbox.watchdog import watchdog

MISTAKES = {"time": "endless-loop", "memory": "out-of-memory", "exit": "calls-exit"}
IMPORTS_SECONDS = 60  # the engine's clock does not count them


def backstop(request: Request) -> float:
    """The engine and the watchdog keep the real limits. This one is for code that gets round them."""
    return request.seconds_in_all + IMPORTS_SECONDS


def run_watched(code_files: CodeFiles, request: Request) -> list[Observation]:
    """The child's side."""
    with watchdog() as dog:
        return run_here(code_files, request, dog)


def observations_in(reply: Any, request: Request, child: Child) -> list[Observation]:
    try:
        return [Observation.from_json(seen) for seen, _ in zip(reply, request.trials, strict=True)]
    except (TypeError, ValueError):
        child.close()
        raise ChildFailed("output", "Your code disturbed the checks, so that they gave no usable result.") from None


def lost(request: Request, failure: ChildFailed) -> list[Observation]:
    """What a request comes to when it ends its child. The next one gets a new child, so it costs only this one."""
    cause = Cause(MISTAKES.get(failure.kind, "python-crashed"), failure.message)
    error = "OutOfTime" if failure.kind == "time" else ""  # so that any other way to run the answer gets little time
    return [Observation(crash=Crash(cause, error)) for _ in request.trials]
