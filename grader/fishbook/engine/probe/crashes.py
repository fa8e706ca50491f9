"""Explain an exception from its kind and the learner's own line."""

import inspect
import re
import traceback
from types import FrameType

from fishbook.engine.exercise import Cause, Exercise
from fishbook.engine.load.clock import OutOfTime
from fishbook.engine.load.imports import Borrowed
from fishbook.engine.load.namespace import Module, Unbound
from fishbook.engine.probe import names, operands, signatures
from fishbook.engine.probe.frames import learner_frames, quote
from fishbook.engine.probe.observation import Crash
from fishbook.engine.probe.subject import CannotCall
from fishbook.engine.probe.surroundings import AskedForInput
from fishbook.engine.probe.syntax import explain_syntax

# What Python or NumPy said, the name of the cause, and the same in plain words.
COMPLAINTS = [
    (
        "truth value of an array",
        "array-in-if",
        "An `if`, `and`, `or`, max() or min() was given a whole array, but it takes one value. "
        "Which NumPy comparison or function does the job for every element?",
    ),
    (
        "arrays can be converted to Python scalars",
        "scalar-function-on-array",
        "A function for single numbers, such as math.exp, int or float, was given a whole array. "
        "NumPy has its own, which takes arrays.",
    ),
    (
        "broadcast|not aligned|mismatch in its core dimension|cannot reshape|shape mismatch|did not match indexed",
        "shapes-do-not-fit",
        "The shapes do not fit together.",
    ),
    ("axis .* is out of bounds|too many indices|tuple index out of range", "no-such-axis", "That axis does not exist."),
    ("out of bounds|index out of range", "index-out-of-range", "An index goes past the end."),
    (
        "must be of integer|valid indices|indices must be integers|'.*float.*' object cannot be interpreted as an int",
        "float-for-integer",
        "An index, a size or a count must be an integer, and this one is not. `/` gives a float, but `//` does not.",
    ),
    (
        "Cannot interpret '.*' as a data type",
        "shape-without-brackets",
        "A shape is one argument, in its own brackets: np.zeros((2, 3)).",
    ),
    (
        "'tuple' object cannot be interpreted as an int",
        "shape-in-brackets",
        "This function takes each size as an argument of its own, as in np.random.randn(2, 3).",
    ),
    (
        "only integer scalar arrays",
        "array-for-integer",
        "A whole array stands where one integer belongs, such as a size or an axis. Is this the function you meant?",
    ),
    (
        "'int' object is not iterable",
        "loop-over-number",
        "A loop needs something to go through, and a number is not that. Is range() missing?",
    ),
    (
        "cannot unpack|values to unpack",
        "wrong-number-of-values",
        "The number of names on the left is not the number of values on the right.",
    ),
    (
        "object is not subscriptable",
        "not-indexable",
        "Square brackets follow something that has no elements. Should they be round, or is it a single number?",
    ),
    (
        "Cannot cast ufunc",
        "integer-array",
        "Floats cannot be stored in an array of integers, and += or -= stores into the array on its left.",
    ),
    (
        "bitwise_xor|operand type.* for \\^",
        "caret-for-power",
        "In Python, ^ is a bit operation for integers. A power is written **.",
    ),
    (
        "'(builtin_function_or_)?(method|function)'",
        "function-not-called",
        "A function is used as if it were its result. Are the round brackets that call it missing?",
    ),
    (
        "object is not callable",
        "not-a-function",
        "Something that is not a function is called. Is a * missing before the bracket, should the brackets be "
        "square, or has a variable taken a function's name?",
    ),
]


def explain(error: BaseException, exercise: Exercise) -> Crash:
    said = f"{type(error).__name__}: {_words(error)}"
    frames = learner_frames(error.__traceback__)
    if isinstance(error, SyntaxError) and (module := _module_being_loaded(error)):
        return Crash(explain_syntax(error, module.source), said)
    if isinstance(error, CannotCall):
        return Crash(signatures.explain_call(error, exercise), said)
    if isinstance(error, Unbound):
        return Crash(Cause("not-defined", f"The statement that should define {exercise.name} does not."), said)
    if not frames:
        unusable = Cause(None, f"The kit could not use what your code gave it ({said}).")
        return Crash(_accident(error, None) or unusable, said, is_certain=False, in_check=True)

    if isinstance(error, OutOfTime):
        frames = _down_to_the_loop(frames)
    frame, line = frames[-1]
    # Inside a stand-in, a missing name is no typo: the learner called it wrongly, or too early.
    in_stand_in = _frames(error)[-1].f_globals.get("__name__", "").startswith("fishbook.solutions")
    cause = _script_in_class(frames, error) or _accident(error, frame)
    if cause := cause or (None if in_stand_in else names.explain_name(error, frame)):
        return Crash(Cause(cause.name, f"{cause.message}\n{quote(frame, line)}"), said)
    values = operands.on_line(frame, line)
    cause = operands.explain_none(values, frame, said) or _complaint(said)
    details = [cause.message, quote(frame, line), said, operands.shapes(values)]
    return Crash(Cause(cause.name, "\n".join(filter(None, details))), said, is_certain=False)


def _complaint(said: str) -> Cause:
    known = (Cause(name, message) for pattern, name, message in COMPLAINTS if re.search(pattern, said))
    return next(known, Cause(None, "Your code stopped with an error."))


def _accident(error: BaseException, frame: FrameType | None) -> Cause | None:
    match error:
        case OutOfTime():
            return Cause("endless-loop", "Your code ran out of time, and was stopped here. What ends this loop?")
        case RecursionError():
            return Cause("endless-recursion", "A function calls itself without end, directly or through another one.")
        case MemoryError():
            return Cause("out-of-memory", "Your code asked for far more memory than it needs. Check the sizes here.")
        case SystemExit():
            return Cause("calls-exit", "Your code calls exit(), which ends the program. A function ends with return.")
        case AskedForInput():
            return Cause("asks-for-input", "Your code waits for input(). Take the values from the arguments instead.")
        case Borrowed():
            return Cause("calls-the-reference", f"This takes the kit's own answer to {error}. Write yours here.")
        case ImportError():
            return Cause("import-not-found", f"This line needs an import that failed: {_words(error)}")
        case NotImplementedError() if frame:
            return Cause(
                "not-written-yet",
                f"{frame.f_code.co_qualname} still has the stub's `raise` line. Replace that line with your code.",
            )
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


def _down_to_the_loop(frames: list[tuple[FrameType, int]]) -> list[tuple[FrameType, int]]:
    """Time can run out in any helper that the loop calls. The loop is the place to look."""
    in_loops = [count for count, (frame, line) in enumerate(frames, start=1) if operands.is_in_while(frame, line)]
    return frames[: in_loops[-1]] if in_loops else frames


def _module_being_loaded(error: SyntaxError) -> Module | None:
    modules = [frame.f_locals.get("self") for frame in _frames(error)]
    return next((m for m in reversed(modules) if isinstance(m, Module) and error.filename in m.source.cells), None)


def _frames(error: BaseException) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]


def _words(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).partition(": ")[2].partition("\n")[0].strip()[:300]
