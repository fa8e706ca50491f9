"""Run an item's probes on a subject."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import lru_cache
from itertools import product
from pathlib import Path, PurePath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Protocol, cast

from fishbook.authoring import Check, EndToEnd, Exercise, Generator, Item, Note
from fishbook.basics.browser import IN_A_BROWSER
from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.load.clock import Clock, OutOfTime, Watchdog, breakpoints_skipped, no_watchdog
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.imports import Borrowed
from fishbook.engine.load.program import NeedsFullRun, Program, Rewriting
from fishbook.engine.load.script import is_stop
from fishbook.engine.run.adapters import applied
from fishbook.engine.run.borrowing import reference_withheld
from fishbook.engine.run.cases import LACKS_THE_SCRIPT, Cases
from fishbook.engine.run.experiment import Experiment
from fishbook.engine.run.facts import Crash
from fishbook.engine.run.inspection import facts_of
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.plain import is_finite, plain
from fishbook.engine.run.progress import followed
from fishbook.engine.run.recording import recording_of, trial_key
from fishbook.engine.run.request import Request
from fishbook.engine.run.seeds import generator_for
from fishbook.engine.run.silent_numpy import Watching, watch_inside_stand_ins
from fishbook.engine.run.subject import Record, Subject
from fishbook.engine.run.surroundings import MEMORY_LIMIT, Surroundings, guarded, one_thread
from fishbook.engine.run.switches import Switchboard
from fishbook.engine.run.tape import Playing
from fishbook.engine.run.widening import widened

if TYPE_CHECKING:
    from fishbook.engine.run.lab import Lab

# An edit may turn a size into a huge one, and no tick stops NumPy while it fills such an array.
# Only for hasty requests, which run in a child, and for a browser: BLAS ends its process if it gets no memory.
EXPERIMENT_MEMORY = (32 if IN_A_BROWSER else 128) * 2**20


Guarding = Callable[[Path, int], AbstractContextManager[Overlay]]


class Runner(Protocol):
    def __call__(self, code_files: CodeFiles, request: Request, /) -> list[Observation]:
        """One observation for each of the request's trials."""


def run_here(
    code_files: CodeFiles, request: Request, watchdog: Watchdog = no_watchdog, guarded: Guarding = guarded
) -> list[Observation]:
    """Probe in this process, so that breakpoint() and debuggers work."""
    observations = _run(code_files, request, watchdog, guarded)
    if IN_A_BROWSER and not (request.experiments or request.study):
        tried = zip(request.trials, observations, strict=True)
        if wanted := {trial.id: seen for trial, seen in tried if _would_tell_of_a_warning(trial, seen)}:
            again = _run(code_files, request._replace(only=list(wanted), watches_numpy=True), watchdog, guarded)
            for seen, watched in zip(wanted.values(), again, strict=True):
                seen.warning = watched.warning
    return observations


def _would_tell_of_a_warning(trial: Check | Note, seen: Observation) -> bool:
    if seen.crash or (isinstance(trial, Cases) and not trial.is_example):
        return False
    return isinstance(trial, Note) or not is_finite(seen.value)


def _run(code_files: CodeFiles, request: Request, watchdog: Watchdog, guarded: Guarding) -> list[Observation]:
    clock = _clock(request, watchdog)
    memory = EXPERIMENT_MEMORY if request.experiments and (request.is_hasty or IN_A_BROWSER) else MEMORY_LIMIT
    withheld = reference_withheld(request.item) if isinstance(request.item, Exercise) else one_thread()
    with withheld, nullcontext() if request.is_worth_a_pause else breakpoints_skipped():
        with guarded(request.folder, memory) as overlay, suppress(NeedsFullRun):
            program = _program(code_files, request, clock, in_full=False)
            if request.as_kernel:
                raise NeedsFullRun
            observations = _probe(program, request)
            if not (program.has_script and overlay.has_read_own_file):  # which the script may write anew
                return observations
        with guarded(request.folder, memory), run_in_full(code_files, request, clock) as program:
            return _probe(program, request)


def _clock(request: Request, watchdog: Watchdog) -> Clock:
    if not request.experiments:
        return Clock(request.seconds_in_all, watchdog)
    from fishbook.engine.run.lab import Lab  # only a failing answer needs it

    return Lab(request.experiments, request.seconds_in_all, watchdog)


def _probe(program: Program, request: Request) -> list[Observation]:
    def answer_to(exercise: Exercise) -> Any:
        if request.watches_numpy:
            watch_inside_stand_ins()
        return widened(exercise, request.forms, applied(request.adapter, program.answer(exercise), program.fill_in))

    if request.study:
        from fishbook.engine.run.slopes.search import observe_study  # only a reader's own classes need it

        return [observe_study(program, request.study, request.timed_out)]
    observations = []
    Borrowed.latest = None
    experiments: list[Experiment | None] = [*request.experiments] or [None]
    for experiment, trial in product(experiments, request._replace(experiments=()).trials):
        for _ in range(2):
            modules = len(sys.modules)
            program.clock.start(request.seconds)
            seen = observe(program.item, trial, request.seed, answer_to, program.clock, experiment)
            # The time may have gone on the check's own import of a package, which is slow the first time.
            if not (isinstance(seen.exception, OutOfTime) and program.item.needs and len(sys.modules) > modules):
                break
        observations.append(seen)
        lacks_the_script = isinstance(seen.exception, LACKS_THE_SCRIPT) and program.has_script
        if program.needs_full_run or (lacks_the_script and not program.full_run):
            raise NeedsFullRun
        seen.stood_in = sorted(exercise.id for exercise in program.stood_in)
        if isinstance(seen.exception, OutOfTime):
            request = request._replace(timed_out=True)
    if borrowed := Borrowed.latest:
        return [Observation(crash=facts_of(borrowed, program.item)) for _ in observations]
    return observations


@contextmanager
def run_in_full(code_files: CodeFiles, request: Request, clock: Clock | None = None) -> Iterator[Program]:
    """The answers' files, run from the top. What their scripts do to NumPy lasts until the block ends."""
    with Surroundings().entered(seed=0):
        while True:
            program = _program(code_files, request, clock or Clock(), in_full=True)
            if program.full_run:
                program.full_run.as_kernel = request.as_kernel
                program.full_run.is_hasty = request.is_hasty
            for source, _ in program.homes.values():
                program.module(source)
            if program.full_run and not program.full_run.was_cut_short:
                break
        yield program


def _program(code_files: CodeFiles, request: Request, clock: Clock, in_full: bool) -> Program:
    homes = {
        exercise: (code_files.source(_path_of(path)).up_to(stop), name)
        for exercise, (path, name, stop) in request.homes.items()
    }
    rewriting: Rewriting | None = cast("Lab", clock) if request.experiments else None
    if request.watches_numpy:
        rewriting = Watching()
    if request.adapter and "switches" in request.adapter:
        rewriting = Switchboard(request.adapter["switches"], rewriting)
    return Program(
        code_files, request.item, request.given, homes, clock, in_full, rewriting, request.other_names, request.aliases
    )


@lru_cache
def _path_of(text: str) -> PurePath:
    return PurePath(text)


def observe(
    item: Item,
    trial: Check | Note,
    seed: int,
    answer_to: Callable[[Exercise], Any],
    clock: Clock | None = None,
    experiment: Experiment | None = None,
    rng: Generator | None = None,
) -> Observation:
    """Run one probe. The same seed gives the same inputs, whoever wrote the answer. An experiment needs a `Lab`."""
    lab = cast("Lab", clock) if experiment else None
    if lab and experiment:
        lab.begin(experiment)
    rng = rng or generator_for(seed, f"{item.id} {trial.id}")
    if item.chapter.pack.is_exported and (tape := recording_of(item).get("draws", {}).get(trial_key(trial, seed))):
        rng = Playing(rng, tape)
    seen, surroundings = Observation(), Surroundings()
    following = followed(clock) if clock and isinstance(item, EndToEnd) else nullcontext()
    is_thrown_away = experiment and not experiment.is_traced  # as most edits are
    is_only_judged = is_thrown_away or (isinstance(trial, Cases) and not trial.is_example)
    record = Record(None if clock and is_only_judged else seen.calls, clock.call_returned if clock else lambda: None)
    try:
        with surroundings.entered(int(rng.integers(2**32))), following:
            seen.value = plain(trial.probe(_subject(item, answer_to, record), rng))
    except BaseException as error:
        if is_stop(error) or isinstance(error, NeedsFullRun):
            raise
        seen.crash, seen.exception = _bare_facts(error) if is_thrown_away else facts_of(error, item), error
        if is_thrown_away:  # its frames may hold huge arrays
            error.__traceback__ = None
    seen.trace = lab.end() if lab else None
    seen.output, seen.warning = surroundings.console.text, surroundings.warning
    seen.returned_nothing = list(dict.fromkeys(call.name for call in seen.calls if call.returned_nothing))
    seen.changed_input = list(dict.fromkeys(call.name for call in seen.calls if call.changed_input))
    return seen


def _bare_facts(error: BaseException) -> Crash:
    return Crash("Exception", type(error).__name__, "")


def _subject(item: Item, answer_to: Callable[[Exercise], Any], record: Record) -> Any:
    if isinstance(item, EndToEnd):
        return SimpleNamespace(**{part.name: answer_to(part) for part in item.parts})
    assert isinstance(item, Exercise)
    return Subject(answer_to(item), item.name, record)
