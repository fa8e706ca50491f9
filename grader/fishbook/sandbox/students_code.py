"""Check other people's work: their code is loaded and run in a confined child, and judged out here."""

import base64
import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path, PurePath
from typing import Any, TypeVar

from fishbook.authoring import Chapter, EndToEnd, Item
from fishbook.engine import (
    Catalog,
    Checker,
    CodeFiles,
    Observation,
    Request,
    SharedGuard,
    Work,
    chores_for_diagnosis,
    expect_only_probes,
    keeping_random_state,
    run_ahead,
    run_here,
    skip_breakpoints,
    warm_up_for_forking,
    warm_up_for_judging,
    warm_up_for_running,
    watched,
)
from fishbook.sandbox import Child, ChildFailed, Launcher, TemplateLink, proof, replies, serving
from fishbook.sandbox.limits import MIB
from fishbook.sandbox.private_packs import paths_of
from fishbook.sandbox.running import backstop, disturbed, lost

T = TypeVar("T")

# Past either of these, a child begins no further request of a message. So little is lost if one of them ends it.
SECONDS_FOR_A_MESSAGE = 1
BYTES_FOR_A_MESSAGE = 4 * MIB


class StudentSandbox:
    """Use it in a `with`, for one student after another. `private` folders stay closed wherever they lie."""

    def __init__(
        self,
        chapters: Sequence[Chapter],
        seed: int,
        confined: bool,
        private: Sequence[Path],
        catalog: Catalog,
        template: TemplateLink | None = None,
    ) -> None:
        self.chapters = chapters
        self._seed, self._confined, self._private, self._catalog = seed, confined, private, catalog
        setup = {"chapters": [chapter.id for chapter in chapters], "forks": confined}
        self._known_cases: set[str] = set()  # the digests of those that every child has from the start
        self._launcher = Launcher(
            f"{__name__}:get_ready", setup, confined=confined, packs=catalog.packs, private=private, template=template
        )

    def __enter__(self) -> "StudentSandbox":
        """Raises a FishbookError unless the children can be trusted to give right grades."""
        private_packs = dict.fromkeys(chapter.pack for chapter in self.chapters if chapter.pack.is_private)
        solved = [self.chapters[0], *(chapter for pack in private_packs for chapter in pack.chapters)]
        try:
            with suppress(Exception):  # a fault is met again by those students whom it concerns, and costs only them
                warm_up_for_judging(self.chapters, self._seed)  # while the template loads
            with self._launcher.start(chores_for_diagnosis(self.chapters)) as child:
                proof.prove_surroundings(child, [*self._private, *paths_of(self._catalog.packs)], self._confined)
                self._known_cases = set(child.ask({"known cases": None}, proof.SECONDS))
            solutions = {chapter.file_name: chapter.solution_text.encode() for chapter in solved}
            self.examine(solutions, {}, proof.prove_known_answer, needs_every_result=False)
        except BaseException:
            self._launcher.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._launcher.close()

    @keeping_random_state()
    def examine(
        self,
        files: Mapping[str, bytes],
        data: Mapping[str, bytes],
        job: Callable[[Work], T],
        needs_every_result: bool = True,
    ) -> T:
        """Do a job on one student's code. `data` has the files that it may read, by relative path.

        The private runs come after the job, so that one child can serve for all. In the rare case that one of them
        fails, the job is done again, with each private run in its place.
        """
        code_files = CodeFiles(self._catalog, files)
        new_runner = partial(_ChildRunner, self._launcher, self._known_cases, files, data)
        with closing(new_runner()) as runner:
            checker = Checker(code_files, self._seed, runner=runner, put_off=[])
            work = Work(checker, map(PurePath, files), self.chapters)
            if needs_every_result:
                run_ahead(work, runner.run_ahead)
            outcome = job(work)
            put_off = checker.put_off or []
            runner.go_private()
            runner.run_ahead([runs.first for runs in put_off])
            if not any(runs.failing_checks() for runs in put_off):
                return outcome
        with closing(new_runner()) as runner:
            return job(Work(Checker(code_files, self._seed, runner=runner), map(PurePath, files), self.chapters))


class _ChildRunner:
    """A child that has seen a private input gets no practice run, or the input could reach the feedback's words."""

    def __init__(
        self, launcher: Launcher, known_cases: set[str], files: Mapping[str, bytes], data: Mapping[str, bytes]
    ) -> None:
        self._launcher, self._known_cases, self._files, self._data = launcher, known_cases, files, data
        self._children: dict[bool, Child] = {}  # by whether they take the private runs
        self._has_read: set[tuple[Child, str]] = set()
        self._ahead: dict[Item, list[tuple[Request, list[Observation]]]] = defaultdict(list)

    def go_private(self) -> None:
        """The child of the practice runs takes the private ones from now on."""
        if False in self._children and True not in self._children:
            self._children[True] = self._children.pop(False)

    def run_ahead(self, requests: list[Request]) -> list[list[Observation]]:
        """Requests that are about to come. One message for all is far quicker than one for each.

        If that ends the child, nobody knows which was to blame, so each is run by itself when it comes.
        """
        try:
            answered = self._ask(requests) if requests else []
        except ChildFailed:
            return []
        for request, observations in zip(requests, answered, strict=False):
            self._ahead[request.item].append((request, observations))
        return answered

    def close(self) -> None:
        for child in self._children.values():
            child.close()

    def __call__(self, _code_files: CodeFiles, request: Request) -> list[Observation]:
        ahead = self._ahead[request.item]
        for position, (earlier, _) in enumerate(ahead):
            if earlier == request:
                return ahead.pop(position)[1]
        try:
            return self._ask([request])[0]
        except ChildFailed as failure:
            return lost(request, failure)

    def _ask(self, requests: list[Request]) -> list[list[Observation]]:
        """All are private, or none is. Together they get no more time than the first would alone.

        The child may leave out the later ones.
        """
        first = requests[0]
        message: dict[str, Any] = {"requests": list(map(self._packed, requests))}
        child = self._children.get(first.is_private)
        if child is None or child.closed:
            child = self._children[first.is_private] = self._launcher.start()
            child.give({**self._data, **self._files})
            message["files"] = {name: base64.b64encode(data).decode() for name, data in self._files.items()}
        # Reading a file may take long. Otherwise the first step is known, and the child need not wake us to tell it.
        to_read = {(child, home.path) for home in first.homes.values()}
        message["first step"] = first_step = first.seconds if to_read <= self._has_read else math.inf
        lengths = child.ask(message, backstop(first), first_step=first_step)
        try:
            answered = replies.unpacked(lengths, child.attached, [len(request.trials) for request in requests])
        except ValueError:
            raise disturbed(child) from None
        self._has_read |= {
            (child, home.path) for request in requests[: len(answered)] for home in request.homes.values()
        }
        return answered

    def _packed(self, request: Request) -> dict[str, Any]:
        if request.cases and request.cases.digest in self._known_cases:
            return request.to_json() | {"cases": None, "digest": request.cases.digest}
        return request.to_json()


def get_ready(setup: Any) -> Callable[[Any], Any]:
    """Runs once in the template, so that no confined child has to. An unconfined child runs it itself."""
    catalog = Catalog(map(Path, setup["packs"]))
    chapters = [chapter for chapter in catalog.chapters if chapter.id in setup["chapters"]]
    warm_up_for_running(chapters)
    sweeps = warm_up_for_forking(catalog, chapters) if setup["forks"] else []
    known_cases = {cases.digest: cases.as_json for cases in sweeps}
    skip_breakpoints()
    expect_only_probes()
    code_files, trial, guard = CodeFiles(catalog, {}), proof.Trial(catalog), SharedGuard()

    def unpacked(request: dict[str, Any]) -> Request:
        if "digest" in request:
            request["cases"] = known_cases[request.pop("digest")]
        return Request.from_json(request, catalog)

    def answer(message: Any) -> Any:
        nonlocal code_files
        if "proof" in message:
            return trial.faults(message["proof"])
        if "known cases" in message:
            return list(known_cases)
        if "files" in message:
            code_files = CodeFiles(catalog, {name: base64.b64decode(data) for name, data in message["files"].items()})
        seen, ends_at = replies.Replies(), time.thread_time() + SECONDS_FOR_A_MESSAGE
        with watched(serving.tell, message["first step"]) as watchdog:
            for request in map(unpacked, message["requests"]):
                if isinstance(request.item, EndToEnd):
                    guard.close()  # before such a run, the engine looks into the process for its libraries
                seen.add(run_here(code_files, request, watchdog, guard))
                if seen.size > BYTES_FOR_A_MESSAGE or time.thread_time() > ends_at:
                    break
        return seen.packed()

    return answer
