"""The child's side of the pipes: one line of JSON in, one line of JSON out."""

import json
import os
import pkgutil
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NoReturn

Handler = Callable[[Any], Any]


def read_plan() -> Any:
    return json.loads(Path("plan.json").read_bytes())


def load_handler(plan: Any) -> Handler:
    handler: Handler = pkgutil.resolve_name(plan["entry"])(plan["setup"])
    return handler


def silence(*descriptors: int) -> None:
    """Point descriptors at the null device. If they were closed, their old owners could reach newer files."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    if null not in descriptors:
        os.close(null)


def serve(handler: Handler, requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    def send(line: bytes) -> None:
        replies.write(line + b"\n")
        replies.flush()

    silence(2)  # until now, errors went to the launcher's log
    try:
        send(b"%d" % os.getpid())
        for line in requests:
            send(_answer(handler, line).encode())
    finally:
        os._exit(0)


def _answer(handler: Handler, line: bytes) -> str:
    try:
        reply = handler(json.loads(line))
        try:
            return json.dumps(["reply", reply])
        except (TypeError, ValueError, RecursionError):
            return '["unreadable"]'
    except SystemExit:
        raise
    except MemoryError:
        return '["memory"]'
    except BaseException as error:
        return json.dumps(["crash", traceback.format_exception_only(error)[-1].strip()])
