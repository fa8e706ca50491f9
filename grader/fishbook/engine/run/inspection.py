"""Take down the facts of an exception, while its frames are still alive."""

import inspect
import itertools
import re
import traceback
from contextlib import suppress
from types import FrameType
from typing import Any

from fishbook.authoring import Item
from fishbook.basics.words import Place
from fishbook.engine import catalog
from fishbook.engine.load.clock import OutOfTime
from fishbook.engine.load.imports import Borrowed, NotGiven
from fishbook.engine.load.namespace import MODULE_NAME, Module, Scope, Unbound
from fishbook.engine.load.script import TooSlow
from fishbook.engine.run import operands
from fishbook.engine.run.borrowing import functions_of
from fishbook.engine.run.facts import (
    LONGEST_TEXT,
    MOST_ENTRIES,
    Crash,
    Frame,
    Inside,
    Lookup,
    Members,
    Method,
    Signature,
)
from fishbook.engine.run.frames import is_learners, learner_frames, place
from fishbook.engine.run.subject import CannotCall
from fishbook.engine.run.surroundings import AskedForInput

# For these, the values on the line explain nothing, and looking at them may be slow.
ACCIDENTS = (OutOfTime, RecursionError, MemoryError, SystemExit, AskedForInput, TooSlow, Borrowed, NotGiven)
UNFINISHED = (Unbound, ImportError, NotImplementedError, UnboundLocalError)
KINDS = (*ACCIDENTS, *UNFINISHED, CannotCall, SyntaxError, NameError, AttributeError, KeyError, TypeError)
# A size that no address can hold. In a browser, 2 GB is one already.
TOO_LARGE = re.compile(r"array is too big|Maximum allowed \w+ exceeded|iterator is too large|index-sized|C ssize_t")
MORE = " ..."  # after an error's text that was cut
OUTER_FRAMES = 10  # of a deep recursion, these and the innermost are kept


def facts_of(error: BaseException, item: Item) -> Crash:
    kind = next((kind for kind in KINDS if isinstance(error, kind)), Exception)
    if type(error) in (ValueError, OverflowError) and TOO_LARGE.search(_first_line(error)):
        kind = MemoryError
    own = learner_frames(error.__traceback__)
    del own[OUTER_FRAMES : OUTER_FRAMES - MOST_ENTRIES]
    every = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    crash = Crash(kind.__name__, type(error).__name__, _first_line(error), frames=[_frame(*entry) for entry in own])
    if isinstance(error, SyntaxError) and (bad_line := _bad_line(error, every)):
        return crash._replace(text=error.msg[:LONGEST_TEXT], bad_line=bad_line)
    with suppress(Exception, OutOfTime):  # a look at the learner's objects may run their code, which may fail again
        if isinstance(error, CannotCall):
            return _with_call(crash, error)
        if not issubclass(kind, (*ACCIDENTS, *UNFINISHED)):
            crash = crash._replace(inside=_inside(every, item))
        if own:
            crash = crash._replace(lookups=_lookups(error), in_stand_in=_ends_in_stand_in(every, item))
            if not issubclass(kind, (*ACCIDENTS, *UNFINISHED)):
                return _with_values(crash, error, *own[-1])
    return crash


def members_of(value: Any) -> Members:
    types = type(value).__mro__
    classes = value.__mro__ if isinstance(value, type) else types
    own_types = [kind for kind in classes if kind.__module__.startswith(MODULE_NAME)]
    attributes = getattr(value, "__dict__", {})
    return Members(
        type(value).__name__,
        bases=[kind.__name__ for kind in types],
        own_name=str(getattr(value, "__name__", "")),
        names=[str(name) for name in dir(value)],
        filled=[str(name) for name, member in attributes.items() if member is not None],
        methods=[_method(member) for kind in own_types for member in vars(kind).values() if inspect.isfunction(member)],
        blank=[str(name) for name, member in attributes.items() if member is None],
        abstract=sorted(value.__abstractmethods__) if inspect.isabstract(value) else [],
    )


def parameters_of(function: Any) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # some built-in functions do not say
        return ["..."]


def _first_line(error: BaseException) -> str:
    said = "".join(traceback.format_exception_only(error)).partition(": ")[2]
    line = said.partition("\n")[0].strip()[: LONGEST_TEXT - len(MORE)]
    return line + MORE if line and line != said.strip() else line


def _frame(frame: FrameType, line: int) -> Frame:
    is_class_body = not _is_function(frame) and frame.f_code.co_name != "<module>"
    has_methods = is_class_body and any(map(inspect.isfunction, frame.f_locals.values()))
    return Frame(place(frame, line), frame.f_code.co_qualname, has_methods)


def _is_function(frame: FrameType) -> bool:
    return bool(frame.f_code.co_flags & inspect.CO_NEWLOCALS)


def _bad_line(error: SyntaxError, frames: list[FrameType]) -> Place | None:
    for frame in reversed(frames):
        module = frame.f_locals.get("self")
        if isinstance(module, Module) and error.filename in module.source.cells:
            return module.source.place(error.filename, error.lineno or 1)
    return None


def _lookups(error: BaseException) -> list[Lookup]:
    return [
        Lookup(callee.f_locals["name"], place(caller, line))
        for (caller, line), (callee, _) in itertools.pairwise(traceback.walk_tb(error.__traceback__))
        if callee.f_code is Scope.__missing__.__code__ and is_learners(caller) and _is_function(caller)
    ]


def _inside(frames: list[FrameType], item: Item) -> Inside | None:
    solutions = item.chapter.pack.solutions_package
    for frame in reversed(frames):
        if is_learners(frame) or frame.f_globals.get("__name__", "").startswith(solutions):
            return Inside(frame.f_code.co_qualname, operands.arguments(frame), operands.kept(frame))
    return None


def _ends_in_stand_in(frames: list[FrameType], item: Item) -> bool:
    """Is the error raised by a stand-in's own line, or by a line of a helper of the stand-in's?"""
    pack = item.chapter.pack
    modules = (pack.package, pack.solutions_package)
    innermost = itertools.takewhile(lambda f: f.f_globals.get("__name__", "").startswith(modules), reversed(frames))
    return any(_is_stand_in(frame, item) for frame in innermost)


def _is_stand_in(frame: FrameType, item: Item) -> bool:
    module, pack = frame.f_globals.get("__name__", ""), item.chapter.pack
    if module.startswith(pack.solutions_package):
        return True
    # An oracle is written among the checks, beside functions that are handed to the learner and stand in for nothing.
    functions = (function for earlier in catalog.before(item) for function in functions_of(earlier))
    return module.startswith(pack.package) and any(function.__code__ is frame.f_code for function in functions)


def _with_call(crash: Crash, error: CannotCall) -> Crash:
    return crash._replace(
        text=_first_line(error.__cause__) if error.__cause__ else error.name,
        name=error.name,
        owner=members_of(error.target),
        arguments=error.arguments,
        signature=_signature(error.target) if callable(error.target) else None,
    )


def _signature(target: Any) -> Signature:
    function = target.__init__ if isinstance(target, type) else getattr(target, "__func__", target)  # type: ignore[misc]
    name = None if function is object.__init__ else str(getattr(function, "__name__", ""))
    return Signature(name, parameters_of(function), is_method=function is not target)


def _with_values(crash: Crash, error: BaseException, frame: FrameType, line: int) -> Crash:
    instance = members_of(frame.f_locals["self"]) if "self" in frame.f_locals else None
    variables = [name for name in frame.f_locals if not name.startswith("__")]  # the kit adds some, such as __head__
    crash = crash._replace(variables=variables, instance=instance)
    match error:
        case NameError(name=str(name)):
            return crash._replace(name=name)
        case AttributeError(name=str(name), obj=owner) if owner is not None:
            return crash._replace(name=name, owner=members_of(owner))
    return crash._replace(operands=operands.on_line(frame, line), product=operands.unfit_product(frame, line))


def _method(function: Any) -> Method:
    code = function.__code__
    inner = [constant.co_name for constant in code.co_consts if inspect.iscode(constant)]
    return Method(function.__name__, [name for name in code.co_varnames if name not in inner], code.co_names, inner)
