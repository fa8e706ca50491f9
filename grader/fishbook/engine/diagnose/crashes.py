"""Explain an exception from its kind and the learner's own line."""

import inspect
import itertools
import traceback
from types import FrameType

from fishbook.authoring import Cause, Exercise
from fishbook.engine.diagnose import names, operands, signatures
from fishbook.engine.diagnose.error_texts import in_plain_words
from fishbook.engine.diagnose.syntax import explain_syntax
from fishbook.engine.diagnose.variables import explain_variable
from fishbook.engine.load.clock import OutOfTime
from fishbook.engine.load.imports import Borrowed
from fishbook.engine.load.namespace import Module, Scope, Unbound
from fishbook.engine.load.script import TooSlow
from fishbook.engine.run.frames import is_learners, learner_frames, place, quote, source_of
from fishbook.engine.run.observation import Crash
from fishbook.engine.run.subject import CannotCall
from fishbook.engine.run.surroundings import AskedForInput

MISSING = Scope.__missing__.__code__
TOO_SLOW = (
    "Your code ran out of time, and was stopped here. It does far more work than it needs to, such as a Python loop "
    "over every weight, or it waits."
)


def explain(error: BaseException, exercise: Exercise) -> Crash:
    said = f"{type(error).__name__}: {_words(error)}"
    frames = learner_frames(error.__traceback__)
    if isinstance(error, SyntaxError) and (module := _module_being_loaded(error)):
        where = module.source.place(str(error.filename), error.lineno or 1)
        return Crash(explain_syntax(error, module.source)._replace(place=where), said)
    if isinstance(error, CannotCall):
        return Crash(signatures.explain_call(error, exercise), said)
    if isinstance(error, Unbound):
        return Crash(Cause("not-defined", f"The statement that should define {exercise.name} does not."), said)
    if isinstance(error, Borrowed):
        return Crash(_with_line(_borrowed(error), frames), said)
    if not frames:
        unusable = Cause(None, f"The kit could not use what your code gave it ({said}).")
        return Crash(_accident(error, None) or unusable, said, is_certain=False, in_check=True)

    if from_script := _script_variable(error, frames):
        return Crash(from_script, said)
    if isinstance(error, OutOfTime | RecursionError):
        return Crash(_without_end(error, frames, exercise), said)
    frame, line = frames[-1]
    # Inside a stand-in, a missing name is no typo: the learner called it wrongly, or too early.
    in_stand_in = _frames(error)[-1].f_globals.get("__name__", "").startswith("fishbook.solutions")
    cause = _script_in_class(frames, error) or _accident(error, frame)
    if not cause and isinstance(error, NameError) and error.name and not isinstance(error, UnboundLocalError):
        cause = explain_variable(error.name, frame)
    if cause := cause or (None if in_stand_in else names.explain_name(error, frame)):
        return Crash(_with_line(cause, frames), said)
    values = operands.on_line(frame, line)
    cause = operands.explain_none(values, frame, said, in_stand_in) or in_plain_words(said, in_stand_in)
    if "broadcast" in said and operands.wants_matrix_product(values, quote(frame, line)):
        cause = Cause(cause.name, f"{cause.message} * works element by element. Should this be a matrix product?")
    details = [cause.message, quote(frame, line), said, operands.shapes(values)]
    return Crash(Cause(cause.name, "\n".join(filter(None, details)), place(frame, line)), said, is_certain=False)


def _borrowed(error: Borrowed) -> Cause:
    return Cause("calls-the-reference", f"This takes the kit's own answer to {error}. Write yours here.")


def _with_line(cause: Cause, frames: list[tuple[FrameType, int]]) -> Cause:
    if not frames:
        return cause
    return Cause(cause.name, f"{cause.message}\n{quote(*frames[-1])}", place(*frames[-1]))


def _without_end(error: BaseException, frames: list[tuple[FrameType, int]], exercise: Exercise) -> Cause:
    """The end can come in any helper. The loop, or the call that comes round again, is the place to look."""
    if isinstance(error, RecursionError):
        called = {f"{frame.f_code.co_name}(" for frame, _ in frames[len(frames) // 2 : -10]}
        again = max(frames[-20:], key=lambda entry: any(name in quote(*entry) for name in called))
        line = quote(*again)
        advice = " With `self.` in front, that is this method itself." * any(f"self.{name}" in line for name in called)
        return Cause("endless-recursion", f"A function calls itself without end.{advice}\n{line}", place(*again))
    if loops := [entry for entry in frames if operands.is_in_while(*entry) and isinstance(exercise, Exercise)]:
        message = "Your code ran out of time, and was stopped here. What ends this loop?"
        return Cause("endless-loop", f"{message}\n{quote(*loops[-1])}", place(*loops[-1]))
    slowest = frames[0 if isinstance(exercise, Exercise) else -1]
    return Cause("too-slow", f"{TOO_SLOW}\n{quote(*slowest)}", place(*slowest))


def _accident(error: BaseException, frame: FrameType | None) -> Cause | None:
    match error:
        case MemoryError():
            return Cause("out-of-memory", "Your code asked for far more memory than it needs. Check the sizes here.")
        case SystemExit():
            return Cause("calls-exit", "Your code calls exit(), which ends the program. A function ends with return.")
        case AskedForInput():
            return Cause("asks-for-input", "Your code waits for input(). Take the values from the arguments instead.")
        case TooSlow():
            message = f"This needs a value from a line of the script that was stopped after {error} seconds."
            return Cause("too-slow", message)
        case ImportError():
            return Cause("import-not-found", f"This line needs an import that failed: {_words(error)}")
        case NotImplementedError() if frame:
            return Cause(
                "not-written-yet",
                f"{frame.f_code.co_qualname} still has the stub's `raise` line. Replace that line with your code.",
            )
    return None


def _script_variable(error: BaseException, frames: list[tuple[FrameType, int]]) -> Cause | None:
    """A mistyped variable is often one of the script's. Whatever went wrong in working that out is not the cause."""
    for caller, callee in itertools.pairwise(_frames(error)):
        if is_learners(caller) and caller.f_code.co_flags & inspect.CO_NEWLOCALS and callee.f_code is MISSING:
            name, source = callee.f_locals["name"], source_of(caller)
            if source.is_variable(name) and not isinstance(error, SyntaxError):
                message = (
                    f"`{name}` is no variable of this function. It belongs to the script around it, "
                    "where the line that sets it fails or takes too long."
                )
                line = dict(frames)[caller]
                return Cause("script-variable", f"{message}\n{quote(caller, line)}", place(caller, line))
    return None


def _script_in_class(frames: list[tuple[FrameType, int]], error: BaseException) -> Cause | None:
    for frame, _ in frames:
        is_class_body = not frame.f_code.co_flags & inspect.CO_NEWLOCALS and frame.f_code.co_name != "<module>"
        if is_class_body and any(map(inspect.isfunction, frame.f_locals.values())):
            return Cause(
                "script-inside-class",
                f"Some lines are indented into class {frame.f_code.co_name} but are in none of its methods, so they "
                f"run before the class exists ({type(error).__name__}). Check the indent here.",
            )
    return None


def _module_being_loaded(error: SyntaxError) -> Module | None:
    modules = [frame.f_locals.get("self") for frame in _frames(error)]
    return next((m for m in reversed(modules) if isinstance(m, Module) and error.filename in m.source.cells), None)


def _frames(error: BaseException) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]


def _words(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).partition(": ")[2].partition("\n")[0].strip()[:300]
