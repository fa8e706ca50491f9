"""Run one job per student in worker processes. The judge is not thread-safe, so threads will not do.

The supervisor starts and ends the workers, as it does every other child. Here a thread only waits for one of them.
"""

import os
import pkgutil
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar, get_type_hints

from fishbook.basics.errors import FishbookError
from fishbook.grade.plain_data import from_plain, to_plain
from fishbook.sandbox import Child, ChildFailed, WorkerLauncher

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

LOOK_SECONDS = 0.1  # no wait is longer, so that Ctrl+C is soon heeded on every system
LEAVING_SECONDS = 10  # for a worker to end its own children, and remove their folders
ERRORS = (FishbookError, OSError, Exception)  # the kinds that a caller can tell apart


class WorkerDied(Exception):
    """The process that had a task ended before it gave a result."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    job: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int
) -> Generator[tuple[Task, Future[Outcome]], None, None]:
    """Each task with its finished future, as they finish. A task that kills its worker costs no other task.

    Tasks and outcomes travel as JSON, and are rebuilt from the annotations of `job`.
    """
    waiting = deque(tasks)
    running: dict[Future[Outcome], Task] = {}
    stopped = threading.Event()
    idle = [_Worker(job, stopped) for _ in range(min(jobs, len(waiting)))]

    def run(task: Task) -> Outcome:
        worker = idle.pop()  # there is one for each thread
        try:
            return worker.run(task)
        finally:
            idle.append(worker)

    threads = ThreadPoolExecutor(jobs)
    try:
        while waiting or running:
            while waiting and len(running) <= jobs:  # only a few at a time, so that memory stays flat
                task = waiting.popleft()
                running[threads.submit(run, task)] = task
            for future in wait(running, LOOK_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), future
        wait([threads.submit(worker.dismiss) for worker in idle])
    finally:
        stopped.set()
        threads.shutdown(cancel_futures=True)
        for worker in idle:
            worker.launcher.close()


class _Worker:
    """One process at a time, started when there is a task for it."""

    def __init__(self, job: Callable[[Any], Any], stopped: threading.Event) -> None:
        self.launcher = WorkerLauncher(f"{__name__}:get_ready", f"{job.__module__}:{job.__name__}")
        self._outcome_type = get_type_hints(job).get("return", Any)
        self._stopped = stopped
        self._child: Child | None = None

    def run(self, task: object) -> Any:
        with suppress(WorkerDied):  # once may be the machine's doing, as when it runs out of memory
            return self._ask(task)
        return self._ask(task)

    def dismiss(self) -> None:
        if self._child:
            with suppress(ChildFailed):
                self._child.ask({"leave": True}, LEAVING_SECONDS)

    def _ask(self, task: object) -> Any:
        if self._child is None or self._child.closed:
            self._child = self.launcher.start()
        self._child.send({"task": to_plain(task)})
        try:
            while not (replies := self._child.listen(LOOK_SECONDS)):
                if self._stopped.is_set():
                    raise CancelledError
        except ChildFailed as failure:
            raise WorkerDied("The process that graded this work ended abruptly.") from failure
        if "error" in replies[0]:
            kind, name, text = replies[0]["error"]
            raise type(name, (ERRORS[kind],), {})(text)  # with the name that it had in the worker
        return from_plain(self._outcome_type, replies[0]["outcome"])


def get_ready(job_name: str) -> Callable[[Any], Any]:
    """Runs in the worker."""
    job = pkgutil.resolve_name(job_name)
    task_type = next((hint for name, hint in get_type_hints(job).items() if name != "return"), Any)

    def answer(message: Any) -> Any:
        if "leave" in message:
            sys.exit()
        try:
            return {"outcome": to_plain(job(from_plain(task_type, message["task"])))}
        except Exception as error:
            kind = next(index for index, kind in enumerate(ERRORS) if isinstance(error, kind))
            return {"error": [kind, type(error).__name__, str(error)]}

    return answer
