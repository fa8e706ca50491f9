"""Run an exercise's probes on a subject."""

import zlib
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path, PurePath
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol

import numpy as np

from fishbook.engine import catalog
from fishbook.engine.exercise import Check, Exercise
from fishbook.engine.load.clock import Clock, OutOfTime, Watchdog, no_watchdog
from fishbook.engine.load.library import Library
from fishbook.engine.load.namespace import Program
from fishbook.engine.probe.observation import Observation
from fishbook.engine.probe.plain import plain
from fishbook.engine.probe.subject import Call, Subject
from fishbook.engine.probe.surroundings import Surroundings, guarded, one_thread
from fishbook.errors import FishbookError

# Seconds of processor time. The inputs are so small that a call in plain Python loops needs a tenth of this at most.
CALL_SECONDS = 2.0
SECONDS_AFTER_A_TIMEOUT = 0.2
END_TO_END_SECONDS = 300.0
EXERCISE_SECONDS = 60.0  # for all the calls of one exercise together
FULL_SECONDS = 4 * 3600.0


class Request(NamedTuple):
    """What to probe, in words that can be sent to another process as JSON."""

    exercise: str
    homes: dict[str, tuple[str, str]]  # exercise id -> the path and name of the learner's answer
    given: list[str]  # ids for which the reference stands in
    seed: int
    full: bool = False
    notes: bool = False  # run the ungraded probes, not the graded ones
    early: bool = False  # read the script's variables as they were where the answer is defined
    timed_out: bool = False  # an earlier try ran out of time, so this one gets little

    @property
    def checks(self) -> list[Check]:
        exercise = catalog.by_id(self.exercise)
        return exercise.notes if self.notes else exercise.checks_for(self.full)

    @property
    def seconds(self) -> float:
        """The time limit of each call that a check makes."""
        if catalog.by_id(self.exercise).parts:
            return FULL_SECONDS if self.full else END_TO_END_SECONDS
        return SECONDS_AFTER_A_TIMEOUT if self.timed_out else CALL_SECONDS

    @property
    def seconds_in_all(self) -> float:
        """The time limit of all its checks together."""
        return max(self.seconds, EXERCISE_SECONDS)


class Prober(Protocol):
    def __call__(self, library: Library, request: Request, /) -> list[Observation]:
        """One observation for each of the request's checks."""


def probe_here(library: Library, request: Request, watchdog: Watchdog = no_watchdog) -> list[Observation]:
    """Probe in this process, so that breakpoint() and debuggers work."""
    observations = []
    clock = Clock(request.seconds_in_all, watchdog)
    with one_thread() if catalog.by_id(request.exercise).parts else nullcontext(), guarded(folder_of(request)):
        for check in request.checks:
            program = load(library, request, clock)  # afresh, so that no check finds what another left in a global
            program.clock.start(request.seconds)
            observations.append(observe(program.exercise, check, request.seed, program.answer, program.clock))
            observations[-1].stood_in = sorted(exercise.id for exercise in program.stood_in)
            if isinstance(observations[-1].exception, OutOfTime):
                request = request._replace(timed_out=True)
    return observations


def folder_of(request: Request) -> Path:
    """Where the answer's file lies, and so its data files."""
    path, _ = request.homes.get(request.exercise) or next(reversed(request.homes.values()), ("", ""))
    return Path(path).absolute().parent


def load(library: Library, request: Request, clock: Clock | None = None) -> Program:
    homes = {catalog.by_id(id): (library.source(PurePath(path)), name) for id, (path, name) in request.homes.items()}
    given = [catalog.by_id(id) for id in request.given]
    return Program(library, catalog.by_id(request.exercise), given, homes, request.early, clock)


def observe(
    exercise: Exercise, check: Check, seed: int, answer_to: Callable[[Exercise], Any], clock: Clock | None = None
) -> Observation:
    """Run one probe. The same seed gives the same inputs, whoever wrote the answer."""
    rng = np.random.default_rng([seed, zlib.crc32(f"{exercise.id} {check.sentence}".encode())])
    seen, surroundings = Observation(), Surroundings()

    def record(call: Call) -> None:
        seen.calls.append(call)
        if clock:
            clock.start(clock.seconds)  # a call that has returned was no endless loop

    try:
        with surroundings.entered(int(rng.integers(2**32))):
            if exercise.parts:
                subject: Any = SimpleNamespace(**{p.name: answer_to(p) for p in map(catalog.by_id, exercise.parts)})
            else:
                subject = Subject(answer_to(exercise), exercise.name, record)
            seen.value = plain(check.probe(subject, rng))
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt | FishbookError) or type(error).__name__ in ("BdbQuit", "Exit"):
            raise  # the user wants to stop, or the kit's data is damaged
        from fishbook.engine.probe.crashes import explain

        seen.crash, seen.exception = explain(error, exercise), error
    seen.output, seen.warning = surroundings.console.text, surroundings.warning
    seen.returned_nothing = list(dict.fromkeys(call.name for call in seen.calls if call.returned_nothing))
    seen.changed_input = list(dict.fromkeys(call.name for call in seen.calls if call.changed_input))
    return seen
