"""Keep accidents inside their own check: output, input, warnings, random seeds and memory."""

import io
import math
import operator
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from fishbook.basics.browser import IN_A_BROWSER, machine
from fishbook.basics.text import as_text
from fishbook.engine.guard import guard, naming_refusals
from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.load.clock import debugging
from fishbook.engine.load.imports import BUILTINS, NOTEBOOK_BUILTINS
from fishbook.engine.run.facts import NumpyWarning
from fishbook.engine.run.frames import learner_frames, place

OUTPUT_LIMIT = 2000  # characters
MEMORY_LIMIT = 2 * 2**30
STREAMS = ("stdin", "stdout", "stderr", "__stdout__", "__stderr__")
# Kept from the start, since a script may have run `np.random.seed = 0`.
NUMPY_SEED, PYTHON_SEED = np.random.seed, random.seed
PRINT_OPTIONS = np.get_printoptions

_is_random_state_kept = ContextVar("is_random_state_kept", default=False)


class AskedForInput(BaseException):
    """Nobody is there to type."""


class Console(io.TextIOBase):
    """Standard input and output in one. It steps aside for a debugger, which needs the real ones."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self._real_input, self._real_output = sys.stdin, sys.stdout

    @property
    def is_full(self) -> bool:
        return len(self.text) > OUTPUT_LIMIT and not debugging()

    def write(self, text: str) -> int:
        if debugging() or _called_by_debugger():
            return self._real_output.write(text)
        if not self.is_full:
            self.text += as_text(text[: OUTPUT_LIMIT + 1])
        return len(text)

    def readline(self, size: int | None = -1) -> Any:
        if not (debugging() or _called_by_debugger()):
            raise AskedForInput
        self._real_output.flush()
        return self._real_input.readline()

    read = readline

    def reconfigure(self, **_: Any) -> None:
        """Scripts on Windows often ask for UTF-8, which this is already."""

    @property
    def buffer(self) -> io.BytesIO:
        """For `sys.stdout = io.TextIOWrapper(sys.stdout.buffer, ...)`, which asks the same in an older way."""
        return io.BytesIO()

    def detach(self) -> io.BytesIO:
        return self.buffer


def _called_by_debugger() -> bool:
    return sys._getframe(2).f_globals.get("__name__") in ("pdb", "bdb", "cmd")


class _Members:
    """What a module holds. It hardly ever changes, and seeing that is far quicker than a new copy."""

    may_change_between_probes = True

    def __init__(self, module: ModuleType) -> None:
        self._members = vars(module)
        self._copy: dict[str, Any] = {}
        self._values: list[Any] = []
        self._was_unchanged = False  # when the last probe ended, and none has begun since

    def copy(self) -> dict[str, Any]:
        if (self.may_change_between_probes or not self._was_unchanged) and self._has_changed():
            self._copy, self._values = self._members.copy(), list(self._members.values())
        self._was_unchanged = False
        return self._copy

    def put_back(self, copy: dict[str, Any]) -> None:
        self._was_unchanged = copy is self._copy and not self._has_changed()
        if not self._was_unchanged:
            self._members.update(copy)

    def _has_changed(self) -> bool:
        try:
            return list(self._members.values()) != self._values
        except Exception:  # a new value may be an array, which is neither equal nor unequal
            return True


MODULES = [_Members(module) for module in (np, np.random, math, random)]


def expect_only_probes() -> None:
    """For a process in which nobody's code runs between them, as a notebook's cells do."""
    _Members.may_change_between_probes = False


class Surroundings:
    def __init__(self) -> None:
        self.console = Console()
        self.warning: NumpyWarning | None = None  # the first

    def _numpy_warns(self, kind: str, _flag: int) -> None:
        if not self.warning and (frames := learner_frames(sys._getframe())):
            self.warning = NumpyWarning(kind, place(*frames[-1]))

    @contextmanager
    def entered(self, seed: int) -> Iterator[None]:
        """The random generators stay as the block leaves them: see `keeping_random_state`."""
        streams = {name: getattr(sys, name) for name in STREAMS}
        modules = [(members, members.copy()) for members in MODULES]
        print_options = PRINT_OPTIONS()
        PYTHON_SEED(seed)
        NUMPY_SEED(seed)
        arguments, sys.argv = sys.argv, ["script.py"]  # argparse must not see the kit's own
        vars(sys).update(dict.fromkeys(STREAMS, self.console))
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                naming_refusals(),
                np.errstate(all="call", under="ignore", call=self._numpy_warns),
            ):
                yield
        finally:
            vars(sys).update(streams, argv=arguments)
            for members, copy in modules:  # after a slip such as `np.random.seed = 0`
                members.put_back(copy)
            if not all(map(operator.is_, PRINT_OPTIONS().values(), print_options.values())):  # setting them is slow
                np.set_printoptions(**print_options)


@contextmanager
def keeping_random_state() -> Iterator[None]:
    """Around a whole check, for the sake of a notebook's own random numbers. It is too slow for each probe.

    Inside another such block it costs nothing, so a caller with many checks may put one around them all.
    """
    if _is_random_state_kept.get():
        yield
        return
    outside = _is_random_state_kept.set(True)
    random_state = random.getstate()
    numpy_state: Any = np.random.get_state(legacy=False)
    if "key" in (inner := numpy_state["state"]):
        inner["key"] = inner["key"].tolist()  # NumPy takes a list back several times as fast as an array
    try:
        yield
    finally:
        _is_random_state_kept.reset(outside)
        random.setstate(random_state)
        np.random.set_state(numpy_state)


@contextmanager
def guarded(folder: Path, memory: int = MEMORY_LIMIT) -> Iterator[Overlay]:
    """Around all that runs of a learner's files, which lie in `folder`."""
    with memory_limit(memory), guard(folder, BUILTINS, NOTEBOOK_BUILTINS) as overlay:
        yield overlay


@contextmanager
def memory_limit(most: int = MEMORY_LIMIT) -> Iterator[None]:
    """Linux promises memory that it does not have, and later kills the process. With a limit it raises MemoryError."""
    with ExitStack() as undo:
        if sys.platform == "linux":
            import resource

            soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if soft == resource.RLIM_INFINITY:  # a confined child, for one, has a limit already
                with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as statm:
                    in_use = int(statm.read().split()[5]) * resource.getpagesize()
                    resource.setrlimit(resource.RLIMIT_DATA, (in_use + most, hard))
                    undo.callback(resource.setrlimit, resource.RLIMIT_DATA, (soft, hard))
        elif IN_A_BROWSER and most < MEMORY_LIMIT:  # its memory only ever grows, so make room once, and then no more
            with suppress(MemoryError):
                np.empty(most, np.uint8)
            memory = machine().memory
            memory.grow = None
            undo.callback(delattr, memory, "grow")
        yield


def one_thread() -> AbstractContextManager[Any]:
    """These matrices are so small that more threads gain little, and on a busy machine they lose a lot."""
    if IN_A_BROWSER:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    try:
        return threadpool_limits(1, "blas")
    except PermissionError:  # a confined child cannot read /proc, and has one thread already
        return nullcontext()
