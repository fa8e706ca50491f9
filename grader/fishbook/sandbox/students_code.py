"""Check other people's work: their code is loaded and run in a confined child, and judged out here."""

import base64
import importlib
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any, TypeVar

from fishbook.authoring import Chapter
from fishbook.engine import (
    Catalog,
    Checker,
    CodeFiles,
    Observation,
    Request,
    Work,
    chores_for_diagnosis,
    expect_only_probes,
    keeping_random_state,
    run_here,
    skip_breakpoints,
    warm_up_for_forking,
    warm_up_for_judging,
    warm_up_for_running,
    watched,
)
from fishbook.sandbox import Child, ChildFailed, Launcher, TemplateLink, proof, serving
from fishbook.sandbox.private_packs import paths_of
from fishbook.sandbox.running import backstop, lost, observations_in
from fishbook.sandbox.serving import WithBytes

T = TypeVar("T")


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
            importlib.import_module("psutil")  # for the stopwatch of each fork
            with self._launcher.start(chores_for_diagnosis(self.chapters)) as child:
                proof.prove_surroundings(child, [*self._private, *paths_of(self._catalog.packs)], self._confined)
                self._known_cases = set(child.ask({"known cases": None}, proof.SECONDS))
            self.examine(
                {chapter.file_name: chapter.solution_text.encode() for chapter in solved}, {}, proof.prove_known_answer
            )
        except BaseException:
            self._launcher.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._launcher.close()

    @keeping_random_state()
    def examine(self, files: Mapping[str, bytes], data: Mapping[str, bytes], job: Callable[[Work], T]) -> T:
        """Do a job on one student's code. `data` has the files that it may read, by relative path.

        The private runs come after the job, so that one child can serve for all. In the rare case that one of them
        fails, the job is done again, with each private run in its place.
        """
        code_files = CodeFiles(self._catalog, files)
        new_runner = partial(_ChildRunner, self._launcher, self._known_cases, files, data)
        with closing(new_runner()) as runner:
            checker = Checker(code_files, self._seed, runner=runner, put_off=[])
            outcome = job(Work(checker, map(PurePath, files), self.chapters))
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
        self._ahead: list[tuple[Request, list[Observation]]] = []

    def go_private(self) -> None:
        """The child of the practice runs takes the private ones from now on."""
        if False in self._children and True not in self._children:
            self._children[True] = self._children.pop(False)

    def run_ahead(self, requests: list[Request]) -> None:
        """Private requests that are about to come, in this order. One message for all is quicker than one for each.

        If that ends the child, nobody knows which was to blame, so each is run by itself when it comes.
        """
        if requests:
            with suppress(ChildFailed):
                self._ahead = list(zip(requests, self._ask(requests), strict=True))

    def close(self) -> None:
        for child in self._children.values():
            child.close()

    def __call__(self, _code_files: CodeFiles, request: Request) -> list[Observation]:
        if self._ahead and self._ahead[0][0] == request:
            return self._ahead.pop(0)[1]
        try:
            return self._ask([request])[0]
        except ChildFailed as failure:
            return lost(request, failure)

    def _ask(self, requests: list[Request]) -> list[list[Observation]]:
        """All are private, or none is. Together they get no more time than the first would alone."""
        first = requests[0]
        message: dict[str, Any] = {"requests": list(map(self._packed, requests))}
        child = self._children.get(first.is_private)
        if child is None or child.closed:
            child = self._children[first.is_private] = self._launcher.start()
            child.give({**self._data, **self._files})
            message["files"] = {name: base64.b64encode(data).decode() for name, data in self._files.items()}
        # Reading a file may take long. Otherwise the first step is known, and the child need not wake us to tell it.
        to_read = {(child, home.path) for request in requests for home in request.homes.values()}
        message["first step"] = first_step = first.seconds if to_read <= self._has_read else math.inf
        self._has_read |= to_read
        replies = child.ask(message, backstop(first), first_step=first_step)
        if not (isinstance(replies, list) and len(replies) == len(requests)):
            replies = [None] * len(requests)  # which is refused as any other unusable reply is
        arrays = BytesIO(child.attached)
        return [observations_in(its, request, child, arrays) for its, request in zip(replies, requests, strict=True)]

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
    code_files, trial = CodeFiles(catalog, {}), proof.Trial(catalog)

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
        arrays = BytesIO()
        with watched(serving.tell, message["first step"]) as watchdog:
            runs = (run_here(code_files, unpacked(request), watchdog) for request in message["requests"])
            replies = [[seen.to_json(arrays) for seen in observations] for observations in runs]
        return WithBytes(replies, arrays.getvalue())

    return answer
