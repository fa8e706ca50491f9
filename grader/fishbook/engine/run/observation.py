"""What one probe saw. It is all that the judge learns about the code under test."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple

from fishbook.authoring import Words
from fishbook.engine.run import facts, plain
from fishbook.engine.run.experiment import Trace
from fishbook.engine.run.facts import Crash, NumpyWarning
from fishbook.engine.run.subject import Call

LONGEST_OUTPUT = 5000
NAMES = Sequence[str]


class Stop(NamedTuple):
    """The run ended its child, so no facts came back. The words are the sandbox's, never the child's."""

    kind: str  # time, memory, exit, crash, output, disk or threads
    words: Words

    @property
    def error(self) -> str:
        return self.kind

    @property
    def timed_out(self) -> bool:
        return self.kind == "time"


@dataclass
class Observation:
    value: Any = None
    crash: Crash | Stop | None = None
    output: str = ""
    warning: NumpyWarning | None = None  # the first
    returned_nothing: Sequence[str] = ()  # the names of the functions and methods that did
    changed_input: Sequence[str] = ()
    stood_in: Sequence[str] = ()  # ids of the exercises for which the reference did
    trace: Trace | None = None  # of an experiment that asks for one
    # The rest never leaves the process that made them.
    calls: list[Call] = field(default_factory=list)
    exception: BaseException | None = None
    verdicts: dict[Any, bool] = field(default_factory=dict, init=False, repr=False, compare=False)  # see `passes`

    @classmethod
    def stopped(cls, kind: str, words: Words) -> "Observation":
        return cls(crash=Stop(kind, words))

    def to_json(self, arrays: BytesIO | None = None) -> list[Any]:
        """For `arrays`, see `plain.to_json`."""
        value = plain.to_json(self.value, arrays)
        names = [self.returned_nothing, self.changed_input, self.stood_in]
        trace = self.trace and self.trace.to_json(arrays)
        return [value, self.crash, self.output, self.warning, *names, trace]

    @classmethod
    def from_json(cls, data: Any, arrays: BytesIO | None = None) -> "Observation":
        """It may come from a student's process, so anything but the right form is a ValueError."""
        match data:
            case [value, crash, output, warning, silent, changed, stood_in, trace]:
                return cls(
                    plain.from_json(value, arrays),
                    None if crash is None else facts.from_json(crash, Crash),
                    facts.from_json(output, str, LONGEST_OUTPUT),
                    None if warning is None else facts.from_json(warning, NumpyWarning),
                    returned_nothing=_names(silent),
                    changed_input=_names(changed),
                    stood_in=_names(stood_in),
                    trace=None if trace is None else Trace.from_json(trace, arrays),
                )
        raise ValueError("not an observation")


def _names(data: Any) -> Sequence[str]:
    return () if data == [] else facts.from_json(data, NAMES)
