"""Let one guard serve for many runs. Most answers only compute, and putting it up takes longer than they do."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.run.surroundings import guarded


class SharedGuard:
    """The code after a run must use no file, since the guard may still be up. `close` takes it down."""

    def __init__(self) -> None:
        self._up = ExitStack()
        self._overlay: Overlay | None = None
        self._settings: tuple[Path, int] | None = None

    @contextmanager
    def __call__(self, folder: Path, memory: int) -> Iterator[Overlay]:
        """As `guarded`. It stays up only after a run that has left nothing to undo."""
        if self._overlay is None or self._settings != (folder, memory):
            self.close()
            self._overlay, self._settings = self._up.enter_context(guarded(folder, memory)), (folder, memory)
        overlay = self._overlay
        try:
            yield overlay
        finally:
            if overlay.was_needed:
                self.close()

    def close(self) -> None:
        self._overlay = None
        self._up.close()
