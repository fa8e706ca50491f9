"""Put stand-ins in the place of functions for a while. Only checked code gets them: other callers notice nothing."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache, wraps
from types import BuiltinFunctionType
from typing import Any

from fishbook.engine.guard import callers

Real = Callable[..., Any]
# It is given the overlay and the real function, and then the call's own arguments.
StandIn = Callable[..., Any]
StandIns = Mapping[str, StandIn]


class Patches:
    def __init__(self, undo: ExitStack) -> None:
        self.undo = undo
        self.modules: set[str] = set()  # those that are patched

    def apply(self, names: dict[Any, Any], stand_ins: Mapping[Any, StandIn]) -> None:
        """Functions that this system lacks are left out."""
        real = {name: names[name] for name in stand_ins if name in names}
        if real:
            self.undo.callback(names.update, real)
            names.update({name: switch(function, stand_ins[name]) for name, function in real.items()})

    def replace(self, owner: Any, name: str, value: Any) -> None:
        self.undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


@cache
def switch(real: Real, stand_in: StandIn) -> Callable[..., Any]:
    @wraps(real)
    def either(*arguments: Any, **options: Any) -> Any:
        overlay = callers.overlay_of_caller()
        if overlay is not None:
            return stand_in(overlay, real, *arguments, **options)
        with callers.in_users_folder():
            return real(*arguments, **options)

    # A class that keeps a built-in function, as some do with `open`, does not expect it to become a method.
    return staticmethod(either) if isinstance(real, BuiltinFunctionType) else either
