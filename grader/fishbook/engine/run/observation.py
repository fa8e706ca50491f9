"""What one probe saw. It is all that the judge learns about the code under test."""

from dataclasses import dataclass, field
from typing import Any

from fishbook.authoring import Cause, Words
from fishbook.basics.words import Place
from fishbook.engine.run import plain
from fishbook.engine.run.subject import Call


@dataclass
class Crash:
    cause: Cause
    error: str = ""  # the exception's own words
    is_certain: bool = True  # False if a mistake further up could have led to it
    in_check: bool = False  # True if the check itself could not use what was returned


@dataclass
class Observation:
    value: Any = None
    crash: Crash | None = None
    output: str = ""
    warning: str = ""
    returned_nothing: list[str] = field(default_factory=list)
    changed_input: list[str] = field(default_factory=list)
    stood_in: list[str] = field(default_factory=list)  # ids of the exercises for which the reference did
    # These two never leave the process that made them.
    calls: list[Call] = field(default_factory=list)
    exception: BaseException | None = None

    @classmethod
    def stopped(cls, kind: str, words: Words) -> "Observation":
        """For a request that ended its child. `kind` is time, memory, exit, crash, output, disk or threads."""
        name = {"time": "endless-loop", "memory": "out-of-memory", "exit": "calls-exit"}.get(kind, "python-crashed")
        return cls(crash=Crash(Cause(name, words), "OutOfTime" if kind == "time" else ""))

    def to_json(self) -> list[Any]:
        crash = self.crash and [
            self.crash.cause.name,
            str(self.crash.cause.message),
            self.crash.cause.place,
            self.crash.error,
            self.crash.is_certain,
            self.crash.in_check,
        ]
        words = [self.output, self.warning, self.returned_nothing, self.changed_input]
        return [plain.to_json(self.value), crash, *words, self.stood_in]

    @classmethod
    def from_json(cls, data: Any) -> "Observation":
        """It may come from a student's process, so anything but the right form is a ValueError."""
        match data:
            case [value, crash, str(output), str(warning), list(silent), list(changed), list(stood_in)]:
                silent, changed, stood_in = (list(map(_text, names[:20])) for names in (silent, changed, stood_in))
                value, crash = plain.from_json(value), _crash(crash)
                return cls(value, crash, _text(output), _text(warning), silent, changed, stood_in)
        raise ValueError("not an observation")


def _crash(data: Any) -> Crash | None:
    match data:
        case None:
            return None
        case [None | str() as name, str(message), place, str(error), bool(is_certain), bool(in_check)]:
            cause = Cause(name and _text(name)[:80], _text(message), _place(place))
            return Crash(cause, _text(error), is_certain, in_check)
    raise ValueError("not a crash")


def _place(data: Any) -> Place | None:
    match data:
        case None:
            return None
        case [str(file), None | int() as cell, int(line), str(code)]:
            return Place(_text(file), cell, line, _text(code))
    raise ValueError("not a place")


def _text(value: Any) -> str:
    return str(value)[:5000]
