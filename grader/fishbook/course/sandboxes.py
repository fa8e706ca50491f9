"""The processes that run students' code. nbgrader makes its steps anew for each notebook, but these serve a class."""

import atexit
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from fishbook.sandbox import Launcher, Limits
from fishbook.sandbox.limits import MIB
from fishbook.authoring import Chapter
from fishbook.sandbox.students_code import StudentSandbox

SHELL_LIMITS = Limits(file_bytes=1024 * MIB, scratch_bytes=4096 * MIB)  # an assignment may come with a data set

_examiners, _shells = ExitStack(), ExitStack()


@lru_cache(maxsize=1)
def examiner(chapter: Chapter, seed: int, confined: bool, course: Path) -> StudentSandbox:
    """For the kit's test cells."""
    _examiners.close()
    return _examiners.enter_context(StudentSandbox([chapter], seed, confined, private=[course]))


@lru_cache(maxsize=1)
def shell(course: Path) -> Launcher:
    """For an instructor's own."""
    _shells.close()
    return _shells.enter_context(new_shell("autograde", private=[course]))


def new_shell(nbgrader_step: str, private: list[Path]) -> Launcher:
    return Launcher("fishbook.course.shell:get_ready", nbgrader_step, limits=SHELL_LIMITS, private=private)


@atexit.register
def close() -> None:
    examiner.cache_clear()
    shell.cache_clear()
    _examiners.close()
    _shells.close()
