"""Explain a crash, from its facts and the text of the code."""

import ast
import re
from typing import NamedTuple

from fishbook.authoring import Cause, Exercise, Words, say
from fishbook.engine.diagnose.crash_site import CrashSite
from fishbook.engine.diagnose.error_texts import explain_builtin, explain_none, in_plain_words
from fishbook.engine.diagnose.handover import explain_handover
from fishbook.engine.diagnose.in_browser import lacking_package
from fishbook.engine.diagnose.left_out import explain_left_out
from fishbook.engine.diagnose.names import explain_name
from fishbook.engine.diagnose.origins import at_origin
from fishbook.engine.diagnose.shapes import explain_shapes
from fishbook.engine.diagnose.signatures import explain_call
from fishbook.engine.diagnose.syntax import explain_syntax
from fishbook.engine.diagnose.variables import explain_variable
from fishbook.engine.guard.refusal import error_in_words
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.run.facts import Crash
from fishbook.engine.run.observation import Stop
from fishbook.engine.run.request import Request

STOP_NAMES = {"time": "endless-loop", "memory": "out-of-memory", "exit": "calls-exit"}


class Explanation(NamedTuple):
    cause: Cause
    is_certain: bool = True  # False if a mistake further up could have led to it
    in_check: bool = False  # True if the check itself could not use what was returned
    is_telling: bool = False  # True if it says more than which kinds of input fail


def explain(crash: Crash | Stop, request: Request, code_files: CodeFiles) -> Explanation:
    if isinstance(crash, Stop):
        return Explanation(Cause(STOP_NAMES.get(crash.kind, "python-crashed"), crash.words))
    site = CrashSite(crash, request, code_files)
    line = crash.frames[-1].place if crash.frames else None
    for find_cause in [*ANYWHERE, *IN_THEIR_CODE] if line else ANYWHERE:
        if cause := find_cause(site):
            return Explanation(at_origin(cause._replace(place=cause.place or line), site))
    if line:
        plain = at_origin(in_plain_words(crash), site)
        for find_cause in TELLING:
            if cause := find_cause(site):
                return Explanation(_with_facts(cause, plain, site), is_certain=False, is_telling=True)
        return Explanation(plain, is_certain=False)
    unusable = Cause(
        None, say("The kit could not use what your code gave it ({error}).", error=error_in_words(crash.error))
    )
    return Explanation(_accident(site) or unusable, is_certain=False, in_check=True)


def _with_facts(cause: Cause, plain: Cause, site: CrashSite) -> Cause:
    """Add the line that crashed, and Python's own words unless the cause has put them better."""
    details = cause.details or plain.details
    if cause.place and cause.place != site.line:
        return cause._replace(details=(site.line, *details))
    return cause._replace(place=site.line, details=details)


def _no_answer(site: CrashSite) -> Cause | None:
    match site.crash.kind:
        case "Unbound":
            return Cause("not-defined", say("The statement that should define {name} does not.", name=site.item.name))
        case "Borrowed":
            message = say("This takes the kit's own answer to {id}. Write yours here.", id=site.crash.text)
            return Cause("calls-the-reference", message)
        case "NotGiven":
            wording = "This needs {id}, whose answer is not handed out. Write your own, and use that."
            return Cause("not-given", say(wording, id=site.crash.text))
    return None


def _script_variable(site: CrashSite) -> Cause | None:
    """A mistyped variable is often one of the script's. Whatever went wrong in working that out is not the cause."""
    for name, place in site.crash.lookups:
        if site.source_at(place).is_variable(name) and site.crash.kind != "SyntaxError":
            message = say(
                "`{name}` is no variable of this function. It belongs to the script around it, "
                "where the line that sets it fails or takes too long.",
                name=name,
            )
            return Cause("script-variable", message, place)
    return None


def _endless_recursion(site: CrashSite) -> Cause | None:
    """The end can come in any helper. The call that comes round again is the place to look."""
    if site.crash.kind != "RecursionError":
        return None
    frames = site.crash.frames
    calls = {f"{frame.name}(" for frame in frames[len(frames) // 2 : -10]}
    again = max((frame.place for frame in frames[-20:]), key=lambda place: any(call in place.code for call in calls))
    if any(f"self.{call}" in again.code for call in calls):
        message = say("A function calls itself without end. With `self.` in front, that is this method itself.")
        return Cause("endless-recursion", message, again)
    return Cause("endless-recursion", say("A function calls itself without end."), again)


def _out_of_time(site: CrashSite) -> Cause | None:
    if not site.crash.timed_out:
        return None
    places = [frame.place for frame in site.crash.frames]
    is_exercise = isinstance(site.item, Exercise)  # a training run may use up its time in a loop that would end
    loops = [place for place in places if any(isinstance(node, ast.While) for node in site.statements_around(place))]
    if loops and is_exercise:
        return Cause(
            "endless-loop", say("Your code ran out of time, and was stopped here. What ends this loop?"), loops[-1]
        )
    message = say(
        "Your code ran out of time, and was stopped here. It does far more work than it needs to, such as a Python "
        "loop over every weight, or it waits."
    )
    return Cause("too-slow", message, places[0] if is_exercise else places[-1])


def _script_in_class(site: CrashSite) -> Cause | None:
    for frame in site.crash.frames:
        if frame.is_beside_methods:
            message = say(
                "Some lines are indented into class {name} but are in none of its methods, so they run before the "
                "class exists ({error}). Check the indent here.",
                name=frame.name,
                error=site.crash.type_name,
            )
            return Cause("script-inside-class", message, frame.place)
    return None


def _why_not_imported(site: CrashSite) -> Words:
    """The kit imports a reader's own modules itself, so some of these errors are its own."""
    text = site.crash.text
    if lacking := re.fullmatch(r"(\w+) has nothing called (\w+)", text):
        return say("{module} has nothing called {name}", module=lacking[1], name=lacking[2])
    named = (source for source in site.imported_files() if f"{source.path.name} " in text)
    return next((source.problem for source in named if source.problem), text)


def _accident(site: CrashSite) -> Cause | None:
    crash = site.crash
    match crash.kind:
        case "MemoryError":
            return Cause(
                "out-of-memory", say("Your code asked for far more memory than it needs. Check the sizes here.")
            )
        case "SystemExit":
            return Cause(
                "calls-exit", say("Your code calls exit(), which ends the program. A function ends with return.")
            )
        case "AskedForInput":
            return Cause(
                "asks-for-input", say("Your code waits for input(). Take the values from the arguments instead.")
            )
        case "TooSlow":
            message = say(
                "This needs a value from a line of the script that was stopped after {seconds} seconds.",
                seconds=crash.text,
            )
            return Cause("too-slow", message)
        case "ImportError":
            if (module := re.match(r"No module named '(.+?)'", crash.text)) and (cause := lacking_package(module[1])):
                return cause
            message = say("This line needs an import that failed: {error}", error=_why_not_imported(site))
            return Cause("import-not-found", message)
        case "NotImplementedError" if crash.frames:
            message = say(
                "{function} still has the stub's `raise` line. Replace that line with your code.",
                function=crash.frames[-1].function,
            )
            return Cause("not-written-yet", message)
    return None


# The causes that are certain, in the order that they are looked for. The second list needs a frame of the learner's.
ANYWHERE = [explain_syntax, explain_call, _no_answer]
IN_THEIR_CODE = [
    _script_in_class,
    explain_left_out,
    _script_variable,
    _endless_recursion,
    _out_of_time,
    _accident,
    explain_variable,
    explain_name,
]
# What the values on the line show. A mistake further up may have led to it.
TELLING = [explain_handover, explain_none, explain_builtin, explain_shapes]
