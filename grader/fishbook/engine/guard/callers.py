"""Say on whose behalf a call is made: checked code's, or that of the kit, an import or another thread."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from types import FrameType

from fishbook.basics import paths
from fishbook.engine.guard.overlay import Overlay
from fishbook.engine.guard.refusal import Refused

TICK = "__tick__"  # a name that only checked code has
STANDARD_LIBRARY = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
KIT = (f"{paths.PACKAGE}{os.sep}", f"{paths.ROOT / 'solutions'}{os.sep}")
# These work on the real files, even when checked code is what called them.
TRUSTED = (
    *("fishbook.engine.guard.overlay", "fishbook.engine.guard.scratch"),
    *("fishbook.engine.load.files", "fishbook.authoring.cache", "linecache", "bdb", "_pydev"),
)
CLOSED = Overlay(Path(os.devnull), is_open=False)


class _Thread(threading.local):
    overlay: Overlay | None = None


_thread = _Thread()


@contextmanager
def working_in(overlay: Overlay | None) -> Iterator[None]:
    before, _thread.overlay = _thread.overlay, overlay
    try:
        yield
    finally:
        _thread.overlay = before


def current_refusal() -> Refused | None:
    """The refusal behind the error that is being handled. A library may have wrapped it in errors of its own."""
    error, seen = sys.exception(), []
    while isinstance(error, Exception) and error not in seen:
        if isinstance(error, Refused):
            return error
        seen.append(error)
        error = error.__cause__ or error.__context__
    # A missing file may be the one that a refused download or program was to make.
    return _thread.overlay.refusal if _thread.overlay and isinstance(sys.exception(), FileNotFoundError) else None


def in_users_folder() -> AbstractContextManager[None]:
    """For the kit's own calls, whose relative paths start there."""
    return _thread.overlay.moved_out() if _thread.overlay else nullcontext()


def overlay_of_caller() -> Overlay | None:
    """The overlay that the running call has to keep to. None, if it is not made for checked code."""
    overlay = _thread.overlay
    if overlay is None:
        # An object's __del__, for one, can run long after its check.
        return CLOSED if any(TICK in frame.f_builtins or TICK in frame.f_globals for frame in _frames()) else None
    overlay.was_needed = True
    for frame in _frames():
        code = frame.f_code  # only once, since Python tells the audit hooks of each look
        if code.co_filename == "<string>":  # text that was given to exec belongs to whoever gave it
            continue
        if not is_installed(code.co_filename):
            break
        module = frame.f_globals.get("__name__", "")
        if module.startswith(TRUSTED) or _is_importing(frame, code.co_name):
            return None
        if module.startswith(("fishbook.engine.", "fishbook.demos.")):  # these are what runs checked code
            break
    return overlay


def is_called_by_package() -> bool:
    """Is the caller an installed package, rather than checked code or the standard library working for it?"""
    files = (frame.f_code.co_filename for frame in _frames())
    return _is_package(next((file for file in files if _is_package(file) or not file.startswith(STANDARD_LIBRARY)), ""))


@lru_cache(maxsize=1000)  # it is asked of every frame, at each import inside a package's function
def is_installed(file: str) -> bool:
    return file.startswith(STANDARD_LIBRARY) or file.startswith(KIT) or _is_package(file)


def _is_package(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file


def _is_importing(frame: FrameType, function: str) -> bool:
    """Is an installed module being set up, or its compiled code being saved?"""
    if function == "_cache_bytecode":
        return is_installed(frame.f_locals.get("source_path", ""))
    if function != "<module>" or frame.f_back is None:
        return False
    is_program = frame.f_globals.get("__name__", "").endswith(("__main__", "antigravity"))
    return not is_program and frame.f_back.f_code.co_name in ("_call_with_frames_removed", "exec_module")


def _frames() -> Iterator[FrameType]:
    """The stack from the innermost frame outwards, without those that only pass a call on."""
    frame: FrameType | None = sys._getframe()
    while frame:
        module = frame.f_globals.get("__name__")
        if not (isinstance(module, str) and module.startswith("fishbook.engine.guard")) or module in TRUSTED:
            yield frame
        frame = frame.f_back
