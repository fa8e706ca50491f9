"""Mark other people's work: their code is loaded and probed in a confined child, and judged out here."""

import base64
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import Any

from fishbook.basics import paths
from fishbook.sandbox import proof
from fishbook.sandbox.running import backstop, lost, observations_in, run_watched
from fishbook.sandbox import Child, ChildFailed, Launcher
from fishbook.engine import catalog
from fishbook.authoring import Chapter
from fishbook.engine.load.clock import skip_breakpoints
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.checker import Checker
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.runner import Request, observe
from fishbook.engine.work import Work


class StudentSandbox:
    """Use it in a `with`, for one student after another. `private` folders stay closed wherever they lie."""

    def __init__(
        self, chapters: Sequence[Chapter], seed: int, confined: bool = True, private: Sequence[Path] = ()
    ) -> None:
        self.chapters = chapters
        self.seed = seed
        self._private, self._confined = private, confined
        setup = [chapter.id for chapter in chapters]
        self._launcher = Launcher(f"{__name__}:get_ready", setup, confined=confined, private=private)

    def __enter__(self) -> "StudentSandbox":
        """Raises a FishbookError unless the children can be trusted to give right grades."""
        chapter = self.chapters[0]
        try:
            with self._launcher.start() as child:
                proof.prove_surroundings(child, self._private, self._confined)
            with self.work({chapter.file_name: (paths.SOLUTIONS / chapter.file_name).read_bytes()}) as work:
                proof.prove_known_answer(work)
        except BaseException:
            self._launcher.close()
            raise
        return self

    def __exit__(self, *error: Any) -> None:
        self._launcher.__exit__(*error)

    @contextmanager
    def work(self, files: Mapping[str, bytes], data: Mapping[str, bytes] | None = None) -> Iterator[Work]:
        """One student's code, and the data files that it may read, by relative path.

        Results are worked out on demand, so ask inside the `with`.
        """

        def start_child() -> Child:
            child = children.enter_context(self._launcher.start())
            child.give({**(data or {}), **files})
            return child

        with ExitStack() as children:
            prober = _ChildRunner(files, start_child)
            yield Work(Checker(CodeFiles(files), self.seed, runner=prober), map(PurePath, files), self.chapters)


class _ChildRunner:
    def __init__(self, files: Mapping[str, bytes], start_child: Callable[[], Child]) -> None:
        self._files = {name: base64.b64encode(data).decode() for name, data in files.items()}
        self._start_child = start_child
        # One for each seed. What a child has seen of the private inputs must not reach the words of the feedback.
        self._children: dict[int, Child] = {}

    def __call__(self, _code_files: CodeFiles, request: Request) -> list[Observation]:
        message: dict[str, Any] = {"request": request}
        child = self._children.get(request.seed)
        if child is None or child.closed:
            child = self._children[request.seed] = self._start_child()
            message["files"] = self._files
        try:
            return observations_in(child.ask(message, backstop(request)), request, child)
        except ChildFailed as failure:
            return lost(request, failure)


def get_ready(chapter_ids: list[str]) -> Callable[[Any], Any]:
    """Runs once, in the clean process that each child is forked from. What it loads, no child has to."""
    import fishbook.engine.diagnose.crashes  # noqa: F401
    from fishbook.book import digits

    for exercise in catalog.exercises(map(catalog.chapter, chapter_ids)):
        if exercise.parts:
            digits.raw_digits("train"), digits.raw_digits("t10k")
        else:
            observe(exercise, exercise.checks[0], 0, lambda part: part.reference)
    skip_breakpoints()
    code_files, trial = CodeFiles({}), proof.Trial()

    def answer(message: Any) -> Any:
        nonlocal code_files
        if "proof" in message:
            return trial.faults(message["proof"])
        if "files" in message:
            code_files = CodeFiles({name: base64.b64decode(data) for name, data in message["files"].items()})
        return [seen.to_json() for seen in run_watched(code_files, Request(*message["request"]))]

    return answer
