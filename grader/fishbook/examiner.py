"""Mark other people's work: their code is loaded and probed in a confined child, and judged out here."""

import base64
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import Any

from fishbook.confinement import Child, ChildFailed, Launcher
from fishbook.engine import catalog
from fishbook.engine.exercise import Cause, Chapter
from fishbook.engine.load.clock import skip_breakpoints
from fishbook.engine.load.library import Library
from fishbook.engine.marking import Marker
from fishbook.engine.probe.observation import Crash, Observation
from fishbook.engine.probe.prober import Request, observe, probe_here
from fishbook.engine.work import Work

MISTAKES = {"time": "endless-loop", "memory": "out-of-memory", "exit": "calls-exit"}


class Examiner:
    """Use it in a `with`, for one student after another. `private` folders stay closed wherever they lie."""

    def __init__(
        self, chapters: Sequence[Chapter], seed: int, confined: bool = True, private: Sequence[Path] = ()
    ) -> None:
        self.chapters = chapters
        self.seed = seed
        setup = [chapter.id for chapter in chapters]
        self._launcher = Launcher(f"{__name__}:get_ready", setup, confined=confined, private=private)

    def __enter__(self) -> "Examiner":
        self._launcher.__enter__()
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
            prober = _ChildProber(files, start_child)
            yield Work(Marker(Library(files), self.seed, prober=prober), map(PurePath, files), self.chapters)


class _ChildProber:
    def __init__(self, files: Mapping[str, bytes], start_child: Callable[[], Child]) -> None:
        self._files = {name: base64.b64encode(data).decode() for name, data in files.items()}
        self._start_child = start_child
        # One for each seed. What a child has seen of the private inputs must not reach the words of the feedback.
        self._children: dict[int, Child] = {}

    def __call__(self, _library: Library, request: Request) -> list[Observation]:
        message: dict[str, Any] = {"request": request}
        if request.seed not in self._children:
            self._children[request.seed], message["files"] = self._start_child(), self._files
        try:
            reply = self._children[request.seed].ask(message, request.seconds_in_all)
            return [Observation.from_json(seen) for seen, _ in zip(reply, request.checks, strict=True)]
        except ChildFailed as failure:
            cause = Cause(MISTAKES.get(failure.kind, "python-crashed"), str(failure))
        except (TypeError, ValueError):
            cause = Cause("python-crashed", "Your code disturbed the checks, so that they gave no usable result.")
        self._children.pop(request.seed).close()  # the next exercise gets a new one, so a crash costs only this one
        return [Observation(crash=Crash(cause)) for _ in request.checks]


def get_ready(chapter_ids: list[str]) -> Callable[[Any], Any]:
    """Runs once, in the clean process that each child is forked from. What it loads, no child has to."""
    import fishbook.engine.probe.crashes  # noqa: F401
    from fishbook.chapters import digits

    for exercise in catalog.exercises(map(catalog.chapter, chapter_ids)):
        if exercise.parts:
            digits.raw_digits("train"), digits.raw_digits("t10k")
        else:
            observe(exercise, exercise.checks[0], 0, lambda part: part.reference)
    skip_breakpoints()
    library = Library({})

    def answer(message: Any) -> Any:
        nonlocal library
        if "files" in message:
            library = Library({name: base64.b64decode(data) for name, data in message["files"].items()})
        return [seen.to_json() for seen in probe_here(library, Request(*message["request"]))]

    return answer
