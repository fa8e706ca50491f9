"""Run one job per student in worker processes. The judge is not thread-safe, so threads will not do."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from fishbook.sandbox.environment import FIXED

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

MOST_JOBS = 60  # Windows cannot wait on more processes than about this

# The judge computes as the children do, on one BLAS thread, but it reads file names as the grader does.
# Without PYTHONSAFEPATH, a new worker would import a student's `signal.py` from the current folder.
ENVIRONMENT = {name: value for name, value in FIXED.items() if name != "PYTHONUTF8"} | {"PYTHONSAFEPATH": "1"}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    job: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int
) -> Generator[tuple[Task, Future[Outcome]], None, None]:
    """Each task with its finished future, as they finish. A task that kills its worker costs no other task."""
    waiting = deque(tasks)
    while waiting:
        interrupted = yield from _until_a_worker_dies(job, waiting, min(jobs, len(waiting), MOST_JOBS))
        for task, _ in interrupted:
            yield from (yield from _until_a_worker_dies(job, deque([task]), 1))


def _until_a_worker_dies(
    job: Callable[[Task], Outcome], waiting: deque[Task], jobs: int
) -> Generator[tuple[Task, Future[Outcome]], None, list[tuple[Task, Future[Outcome]]]]:
    running: dict[Future[Outcome], Task] = {}
    with _pool(jobs) as pool:
        while waiting or running:
            try:
                while waiting and len(running) <= jobs:  # only a few at a time, so that memory stays flat
                    running[pool.submit(job, waiting[0])] = waiting[0]
                    waiting.popleft()
            except BrokenProcessPool:
                break
            done = wait(running, return_when=FIRST_COMPLETED).done
            if any(isinstance(future.exception(), BrokenProcessPool) for future in done):
                break
            yield from ((running.pop(future), future) for future in done)
    return [(task, future) for future, task in running.items()]


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")  # the one method that every system has
    theirs, lifeline = context.Pipe(duplex=False)
    with _environment(), theirs, lifeline, ProcessPoolExecutor(jobs, context, _start_worker, (theirs,)) as pool:
        try:
            yield pool
        except BaseException:
            lifeline.close()  # or Ctrl+C would have to wait for the students in hand
            raise


@contextmanager
def _environment() -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(ENVIRONMENT)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _start_worker(lifeline: Connection) -> None:
    def end_with_the_grader() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()  # nothing is ever sent: this ends when the grader lets go, or is killed
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_grader, daemon=True).start()
