"""Stop a pack's own code if it never ends. It runs in the judge's process, and has no ticks as a learner's has."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import FrameType

from fishbook.authoring import Pack
from fishbook.authoring.slips import Slip, Spot, spots_in
from fishbook.basics import paths
from fishbook.basics.browser import IN_A_BROWSER
from fishbook.engine.run.request import CALL_SECONDS, END_TO_END_SECONDS
from fishbook.engine.run.subject import call_or_explain
from fishbook.engine.run.surroundings import memory_limit

SECONDS_BETWEEN_LOOKS = 0.1

# Takes the running calls, the outermost first. It gives the seconds that some of them may last.
Limits = Callable[[list[FrameType]], dict[FrameType, float]]


class NeverEnds(Slip):
    """The pack's code was stopped."""


class _Interrupt(KeyboardInterrupt):
    """The engine and doctest let a KeyboardInterrupt through."""


def time_limit(pack: Pack, otherwise: Spot) -> AbstractContextManager[None]:
    """A call of a solution has as much processor time as a learner's. Probes and imports have longer."""

    def limits(frames: list[FrameType]) -> dict[FrameType, float]:
        for frame in frames:
            if _lies_in(frame, pack.solutions_folder) and frame.f_code.co_name != "<module>":
                return {frame: CALL_SECONDS}
        in_pack = [frame for frame in frames for folder in pack.code_folders if _lies_in(frame, folder)]
        return dict.fromkeys(in_pack[:1], END_TO_END_SECONDS)

    return _watched(pack, otherwise, limits)


@contextmanager
def limits_for_wrong_code(pack: Pack, otherwise: Spot) -> Iterator[None]:
    """Around one probe of code that nothing has proved, such as a mistake. Each call of it has a learner's time."""

    def limits(frames: list[FrameType]) -> dict[FrameType, float]:
        calls = [frame for frame in frames if frame.f_code is call_or_explain.__code__]
        return {frames[0]: END_TO_END_SECONDS} | dict.fromkeys(calls, CALL_SECONDS)

    if pack.folder == paths.BOOK:  # its tests prove its mistakes, and its verdicts need not wait for a thread
        yield
        return
    with _watched(pack, otherwise, limits), memory_limit():
        yield


@contextmanager
def _watched(pack: Pack, otherwise: Spot, limits: Limits) -> Iterator[None]:
    if IN_A_BROWSER:  # it has no threads, and the page ends a worker that hangs
        yield
        return
    watcher = _Watcher(limits)
    watcher.start()
    try:
        try:
            yield
        finally:
            watcher.is_done.set()
            watcher.join()
    except _Interrupt as error:
        if watcher.exceeded is None:  # it comes from a limit around this one
            raise
        spot = (spots_in(error, pack.code_folders) or [otherwise])[-1]
        raise NeverEnds(spot, f"This was still running after {watcher.exceeded:g} s. Does a loop never end?") from None


class _Watcher(threading.Thread):
    def __init__(self, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.is_done = threading.Event()
        self.exceeded: float | None = None
        self._limits = limits
        self._watched = threading.get_ident()

    def run(self) -> None:
        since: dict[FrameType, float] = {}
        while not self.is_done.wait(SECONDS_BETWEEN_LOOKS):
            frames = [frame for frame, _ in traceback.walk_stack(sys._current_frames()[self._watched])][::-1]
            limits, now = self._limits(frames), time.process_time()
            since = {call: since.get(call, now) for call in limits}
            if exceeded := [seconds for call, seconds in limits.items() if now - since[call] > seconds]:
                self.exceeded, since = exceeded[0], {}  # it goes on watching, since a bare `except:` may catch this
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._watched), ctypes.py_object(_Interrupt))


def _lies_in(frame: FrameType, folder: Path) -> bool:
    return Path(frame.f_code.co_filename).is_relative_to(folder)
