"""The way back to the page, while a job is still running."""

import json
from collections.abc import Callable
from typing import Any

_listeners: list[Callable[[str], None]] = []


def connect(send: Callable[[str], None]) -> None:
    _listeners[:] = [send]


def tell(news: dict[str, Any]) -> None:
    for send in _listeners:
        send(json.dumps(news))
