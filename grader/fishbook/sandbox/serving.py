"""The child's side of the pipes: one line of JSON in, one line of JSON out."""

import json
import os
import pkgutil
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from fishbook.sandbox import attachments

Handler = Callable[[Any], Any]

encode = json.JSONEncoder(check_circular=False).encode  # a circle still ends, in a RecursionError
_requests: IO[bytes]
_replies: IO[bytes]


class WithBytes(NamedTuple):
    """A handler may return this. The caller gets the `reply`, and finds the rest in `Child.attached`."""

    reply: Any
    attached: bytes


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


def serve(handler: Handler, requests: IO[bytes], replies: IO[bytes]) -> None:
    global _requests, _replies
    _requests, _replies = requests, replies
    silence(2)  # until now, errors went to the launcher's log
    _send(str(os.getpid()))
    for line in requests:
        _send(*_answer(handler, line))


def tell(*message: Any) -> None:
    """Say something while a request is under way. `Child` knows the kinds of message."""
    _send(json.dumps(message))


def later_requests() -> Iterator[Any]:
    """For a handler that never returns, but takes the further requests itself and `tell`s its replies."""
    return map(json.loads, _requests)


def _send(line: str, attached: bytes = b"") -> None:
    _replies.writelines([attachments.head(attached), attached, line.encode() + b"\n"])
    _replies.flush()


def _answer(handler: Handler, line: bytes) -> tuple[str, bytes]:
    try:
        reply = handler(json.loads(line))
        reply, attached = reply if isinstance(reply, WithBytes) else (reply, b"")
        try:
            return encode(["reply", reply]), attached
        except (TypeError, ValueError, RecursionError):
            return '["unreadable"]', b""
    except SystemExit:
        raise
    except MemoryError:
        return '["memory"]', b""
    except BaseException as error:
        return json.dumps(["crash", traceback.format_exception_only(error)[-1].strip()]), b""
