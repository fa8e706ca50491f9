"""Run an exercise's probes on a subject."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path, PurePath
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol

import numpy as np

from fishbook.engine import catalog
from fishbook.engine.exercise import Check, Exercise
from fishbook.engine.load.clock import Clock, OutOfTime, Watchdog, no_watchdog
from fishbook.engine.load.imports import Borrowed
from fishbook.engine.load.library import Library
from fishbook.engine.load.program import NeedsFullRun, Program
from fishbook.engine.load.script import is_stop
from fishbook.engine.probe.borrowing import reference_withheld
from fishbook.engine.probe.observation import Observation
from fishbook.engine.probe.plain import plain
from fishbook.engine.probe.subject import Call, Subject
from fishbook.engine.probe.surroundings import Surroundings, guarded, one_thread

# Seconds of processor time. The inputs are so small that a call in plain Python loops needs a tenth of this at most.
CALL_SECONDS = 2.0
SECONDS_AFTER_A_TIMEOUT = 0.2
END_TO_END_SECONDS = 300.0
EXERCISE_SECONDS = 60.0  # for all the calls of one exercise together
FULL_SECONDS = 4 * 3600.0


class Request(NamedTuple):
    """What to probe, in words that can be sent to another process as JSON."""

    exercise: str
    homes: dict[str, tuple[str, str, int | None]]  # exercise id -> the answer's path, its name, and `Source.stop`
    given: list[str]  # ids for which the reference stands in
    seed: int
    full: bool = False
    notes: bool = False  # run the ungraded probes, not the graded ones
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
    exercise, clock = catalog.by_id(request.exercise), Clock(request.seconds_in_all, watchdog)
    with one_thread() if exercise.parts else nullcontext(), reference_withheld(exercise):
        with guarded(folder_of(request)), suppress(NeedsFullRun):
            return _probe(_program(library, request, clock, in_full=False), request)
        with guarded(folder_of(request)), run_in_full(library, request, clock) as program:
            return _probe(program, request)


def _probe(program: Program, request: Request) -> list[Observation]:
    observations = []
    Borrowed.latest = None
    for check in request.checks:
        program.clock.start(request.seconds)
        observations.append(seen := observe(program.exercise, check, request.seed, program.answer, program.clock))
        # The script may be what writes a file, or says where to look for it.
        lacks_a_file = isinstance(seen.exception, OSError | ImportError) and program.has_script
        if program.needs_full_run or (lacks_a_file and not program.full_run):
            raise NeedsFullRun
        seen.stood_in = sorted(exercise.id for exercise in program.stood_in)
        if isinstance(seen.exception, OutOfTime):
            request = request._replace(timed_out=True)
    if borrowed := Borrowed.latest:
        from fishbook.engine.probe.crashes import explain

        return [Observation(crash=explain(borrowed, program.exercise)) for _ in observations]
    return observations


def folder_of(request: Request) -> Path:
    """Where the answer's file lies, and so its data files."""
    home = request.homes.get(request.exercise) or next(reversed(request.homes.values()), ("",))
    return Path(home[0]).absolute().parent


@contextmanager
def run_in_full(library: Library, request: Request, clock: Clock | None = None) -> Iterator[Program]:
    """The answers' files, run from the top. What their scripts do to NumPy lasts until the block ends."""
    with Surroundings().entered(seed=0):
        while True:
            program = _program(library, request, clock or Clock(), in_full=True)
            for source, _ in program.homes.values():
                program.module(source)
            if program.full_run and not program.full_run.was_cut_short:
                break
        yield program


def _program(library: Library, request: Request, clock: Clock, in_full: bool) -> Program:
    homes = {
        catalog.by_id(id): (library.source(PurePath(path)).up_to(stop), name)
        for id, (path, name, stop) in request.homes.items()
    }
    given = [catalog.by_id(id) for id in request.given]
    return Program(library, catalog.by_id(request.exercise), given, homes, clock, in_full)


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
        if is_stop(error) or isinstance(error, NeedsFullRun):
            raise
        from fishbook.engine.probe.crashes import explain

        seen.crash, seen.exception = explain(error, exercise), error
    seen.output, seen.warning = surroundings.console.text, surroundings.warning
    seen.returned_nothing = list(dict.fromkeys(call.name for call in seen.calls if call.returned_nothing))
    seen.changed_input = list(dict.fromkeys(call.name for call in seen.calls if call.changed_input))
    return seen
