"""Pick the learner's own frames out of a stack or a traceback."""

import traceback
from types import FrameType, TracebackType

from fishbook.basics.words import Place
from fishbook.engine.load.namespace import Scope
from fishbook.engine.load.source import Source


def learner_frames(start: FrameType | TracebackType | None) -> list[tuple[FrameType, int]]:
    """Each frame with its line number, the innermost last."""
    walked = list(traceback.walk_stack(start))[::-1] if isinstance(start, FrameType) else traceback.walk_tb(start)
    return [(frame, line) for frame, line in walked if is_learners(frame)]


def is_learners(frame: FrameType) -> bool:
    return isinstance(frame.f_builtins, Scope) and frame.f_code.co_filename in source_of(frame).cells


def source_of(frame: FrameType) -> Source:
    assert isinstance(frame.f_builtins, Scope)
    return frame.f_builtins.module.source


def place(frame: FrameType, line: int | None) -> Place:
    return source_of(frame).place(frame.f_code.co_filename, line or frame.f_code.co_firstlineno)
