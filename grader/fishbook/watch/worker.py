"""The process in which the learner's code runs. It marks a list of exercises, and drops it when a new list comes."""

import _thread
import bdb
import gc
import json
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from fishbook.engine import packing
from fishbook import report
from fishbook.sandbox.running import lost, run_watched
from fishbook.sandbox import ChildFailed, serving
from fishbook.engine import catalog
from fishbook.authoring import Exercise
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.source import Definition
from fishbook.engine.checker import Checker
from fishbook.engine.run.frames import is_learners, learner_frames
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.runner import Request
from fishbook.engine.results import CheckResult, Result
from fishbook.engine.work import Work
from fishbook.watch.memory import TracingFiles


class Superseded(KeyboardInterrupt):
    """There is a newer save. The engine lets a KeyboardInterrupt through."""


class Worker(Checker):
    """A marker that remembers its verdicts, and tells the other process what it is doing."""

    code_files: TracingFiles

    def __init__(self) -> None:
        super().__init__(TracingFiles(self._watch), runner=self._probe)
        self.jobs: queue.Queue[dict[str, Any]] = queue.Queue()
        self._job: dict[str, Any] = {}
        self._memories: dict[str, Any] = {}
        self._module_count = 0
        self._written: set[str] = set()
        self._saw_breakpoint = self._is_probing = self._was_lost = False

    def run(self, job: dict[str, Any]) -> None:
        self._job = job
        self._memories |= job["memories"]
        chapters = list(map(catalog.chapter, job["chapters"]))
        work = Work(self, [Path(job["folder"], chapter.file_name) for chapter in chapters], chapters)
        with suppress(Superseded):
            for exercise in map(catalog.by_id, job["exercises"]):
                self._stop_if_superseded()
                self._say("result", packing.pack(work.result(exercise)))

    def tidy_up(self) -> None:
        """Collect garbage between saves. Left to itself, Python would pause in the middle of one."""
        self.code_files = TracingFiles(self._watch)
        if self.jobs.empty():
            gc.collect()
            if len(sys.modules) > self._module_count:
                self._module_count = len(sys.modules)
                gc.freeze()  # what was imported stays for good, and need not be looked through again

    def mark(self, exercise: Exercise, definition: Definition) -> Result:
        if definition.statement.is_stub:
            return super().mark(exercise, definition)
        blank = Result(exercise, "failed", definition.source.path, definition.statement.node.lineno)
        return self._recall(blank, definition.name, lambda: Checker.mark(self, exercise, definition))

    def check_end_to_end(self, result: Result, request: Request) -> Result:
        return self._recall(result, json.dumps(request), lambda: Checker.check_end_to_end(self, result, request))

    def _recall(self, blank: Result, subject: str, mark: Callable[[], Result]) -> Result:
        exercise = blank.item
        if reason := self._job["given_up"].get(exercise.id):
            blank.status, blank.checks = "failed", [CheckResult("the code runs to its end", False, None, reason)]
            return blank
        key = f"{exercise.id} {subject}"
        if known := self._memories.get(key):
            footprint, whole_files, digest, packed = known
            if self.code_files.digest(footprint, whole_files) == digest:
                return packing.unpack(packed | {"line": blank.line})

        self.code_files.start_footprint()
        self._saw_breakpoint = self._was_lost = False
        self._say("marking", exercise.id)
        result = mark()
        self._stop_if_superseded()  # the code may have caught the interruption, and gone wrong because of it
        self._say("marking", None)
        if self._was_lost:
            return result  # the worker that knew its footprint is gone
        whole_files = result.status != "passed" or bool(result.notes and not exercise.parts)
        if self._saw_breakpoint:
            check = report.command(f"check --only {report.short_name(exercise)}")
            result.notes.append(f"watch does not stop at breakpoint(). To stop there, run: {check}")
        footprint = self.code_files.footprint
        self.code_files.start_footprint()
        self._memories[key] = [
            footprint,
            whole_files,
            self.code_files.digest(footprint, whole_files),
            packing.pack(result),
        ]
        self._say("memory", key, self._memories[key])  # for the next worker, should this one die
        return result

    def _probe(self, code_files: CodeFiles, request: Request) -> list[Observation]:
        if failure := self._job["lost"].get(json.dumps(request)):
            self._was_lost = True
            return lost(request, ChildFailed(*failure))
        self._say("running", request)
        self._is_probing = True
        try:
            observations = run_watched(code_files, request)
        finally:
            self._is_probing = False
        self._say("running", None)
        return observations

    def on_interrupt(self, _signal: int, frame: FrameType | None) -> None:
        """Break off only the learner's own code: an import that is cut short would spoil later checks."""
        if frame and is_learners(frame):
            self._stop_if_superseded()

    def on_breakpoint(self, *_: object, **__: object) -> None:
        self._saw_breakpoint = True

    def on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Note the data files that the learner's code reads. Those that it writes itself are no news."""
        if event == "open" and self._is_probing and isinstance(arguments[0], str | os.PathLike):
            path = os.path.abspath(arguments[0])
            if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self._written.add(path)
            is_code = path.endswith((".py", ".pyc")) or "site-packages" in path
            if not is_code and path not in self._written and learner_frames(sys._getframe()):
                self.code_files.opened(path)

    def _stop_if_superseded(self) -> None:
        if not self.jobs.empty():
            raise Superseded

    def _watch(self, path: str, stamp: object) -> None:
        self._say("file", path, stamp)

    def _say(self, *message: object) -> None:
        serving.tell("reply", [self._job["round"], *message])


def _listen(worker: Worker) -> None:
    for job in serving.later_requests():
        worker.jobs.put(job)
        while not worker.jobs.empty():
            _thread.interrupt_main()  # this only calls on_interrupt, and does so on Windows too
            time.sleep(0.002)
    os._exit(0)


def get_ready(_setup: None) -> Callable[[Any], NoReturn]:
    """Runs in the child."""
    worker = Worker()
    signal.signal(signal.SIGINT, worker.on_interrupt)
    sys.breakpointhook = bdb.Bdb.set_trace = worker.on_breakpoint  # type: ignore[method-assign]
    sys.addaudithook(worker.on_audit)

    def work(first_job: Any) -> NoReturn:
        worker.jobs.put(first_job)
        threading.Thread(target=_listen, args=(worker,), daemon=True).start()
        while True:
            worker.run(worker.jobs.get())
            worker.tidy_up()

    return work
