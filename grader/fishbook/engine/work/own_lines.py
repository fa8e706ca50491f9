"""Run a few lines that a learner has typed, with all of one chapter's file at hand. Nothing stands in for anything."""

import ast
import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from fishbook.authoring import Cause, Chapter, say
from fishbook.engine import catalog
from fishbook.engine.diagnose.crashes import explain
from fishbook.engine.diagnose.names import nearest
from fishbook.engine.guard.skipping import Missing
from fishbook.engine.load.clock import Clock, add_ticks, breakpoints_skipped
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.namespace import MODULE_NAME, Module, Unbound
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.program import Program
from fishbook.engine.load.prompts import without_prompts
from fishbook.engine.load.reading import Document, Unreadable, notebook_cell, within_limit
from fishbook.engine.load.relevance import Relevance
from fishbook.engine.load.script import is_stop
from fishbook.engine.load.source import Source
from fishbook.engine.load.statement import compiled
from fishbook.engine.load.units import Role
from fishbook.engine.run.facts import Crash
from fishbook.engine.run.inspection import facts_of
from fishbook.engine.run.live_output import LiveConsole, SendingClock
from fishbook.engine.run.request import Request
from fishbook.engine.run.surroundings import Surroundings, guarded, keeping_random_state
from fishbook.engine.work.work import Work

FILE_NAME = "<your lines>"
SHOWN = "__shown__"  # holds the value of an expression
# By the kind of crash. What a check says of these is about a function.
IN_THE_LINES = {
    "AskedForInput": say("Nothing can be typed in while your lines run. Write the value in place of input()."),
    "SystemExit": say("exit() ended your lines here."),
}


class Ended(NamedTuple):
    """How an error ended the lines. A `Place` in them has a cell, and one in a file has none."""

    cause: Cause
    line: int | None = None  # the one of them that was running


def run_own_lines(work: Work, chapter: Chapter, text: str, show: Callable[[str], None]) -> Ended | None:
    """`show` gets what they print, as it comes. There is no time limit."""
    code_files = CodeFiles(work.catalog)  # not the checker's, whose statements remember how they have fared
    file = code_files.source(next(path for path in work.paths if path.name == chapter.file_name))
    if file.problem:
        return Ended(Cause("unreadable-file", file.problem))
    code, examples = without_prompts(text)
    try:
        source = Source(file.path.with_name(FILE_NAME), within_limit(Document([notebook_cell(1, code)])))
    except Unreadable as problem:
        return Ended(Cause("unreadable-file", problem.about(FILE_NAME)))
    code_files.add(source)
    console = LiveConsole(show)
    program = _OwnProgram(code_files, work, chapter, source, file, SendingClock(console))
    crash = None
    with _modules_put_back(), keeping_random_state(), breakpoints_skipped(), guarded(Path(file.path.parent)) as overlay:
        try:
            with Surroundings().entered(seed=0):  # what the file itself prints was not asked for
                lines = _Lines(program, source, program.module(file))
                with _as_in_a_notebook(console):
                    lines.run_all(examples, console)
        except BaseException as error:
            if is_stop(error) and type(error) is not KeyboardInterrupt:  # nobody but the lines raises a plain one
                raise
            crash = facts_of(error, program.item)
        finally:
            console.send()
    if crash:
        return _explained(crash, program, source, file)
    return Ended(Cause(None, overlay.refusal.action)) if overlay.refusal else None


class _OwnProgram(Program):
    def __init__(
        self, code_files: CodeFiles, work: Work, chapter: Chapter, lines: Source, file: Source, clock: Clock
    ) -> None:
        super().__init__(code_files, chapter.pack.items[-1], given=(), homes={}, clock=clock, in_full=True)
        self._own = catalog.items_of(work.chapters)
        assert self.full_run
        # A script in the file is waited for only if the lines can reach what it sets.
        self.full_run.sources = code_files.with_imports([lines, file])
        nodes = (node for statement in lines.statements for node in statement.nodes)
        names = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
        self.full_run.relevance = Relevance(self.full_run.sources[1:], filter(None, names))

    def fill_in(self, name: str) -> Any:
        if self.earlier_exercise(name) in self._own:
            raise Unbound(name)
        return super().fill_in(name)


class _Lines(Module):
    def __init__(self, program: Program, source: Source, chapter: Module) -> None:
        super().__init__(program, source, f"{MODULE_NAME}_lines")
        self.is_running = True
        self._chapter = chapter

    def find(self, name: str) -> Any:
        with suppress(Unbound):
            return self._chapter.export(name)
        if name not in self._builtins:
            raise Unbound(name)
        return self._builtins[name]

    def run_all(self, examples: Collection[int], console: LiveConsole) -> None:
        """As in a notebook, the value of the last line is shown. So is that of each pasted example."""
        main = [statement for statement in self.source.statements if statement.role is Role.MAIN]
        for statement in self.source.statements:
            if isinstance(statement.node, Broken):
                exec(statement.code)  # this raises its syntax error, before any line has run
        for statement in main:
            node = statement.node
            if isinstance(node, ast.Expr) and (statement is main[-1] or node.lineno in examples):
                keeping = ast.copy_location(ast.Assign([ast.Name(SHOWN, ast.Store())], node.value), node)
                exec(compiled(add_ticks(ast.fix_missing_locations(keeping)), statement.filename), self.names)
                if not isinstance(value := self.names.pop(SHOWN), Missing | None):
                    console.write(f"{value!r}\n")
            else:
                exec(statement.code, self.names)
            console.send()


@contextmanager
def _as_in_a_notebook(console: LiveConsole) -> Iterator[None]:
    """Each run has other random numbers, and warnings are shown."""
    surroundings = Surroundings()
    surroundings.console = console
    with surroundings.entered(int.from_bytes(os.urandom(4))), np.errstate(all="warn", under="ignore"):
        warnings.simplefilter("default", RuntimeWarning)
        warnings.showwarning = console.warn
        yield


@contextmanager
def _modules_put_back() -> Iterator[None]:
    """After a slip such as `np.linalg.norm = 0`. Checks run in this process later, and need the real one."""
    packages = {"numpy", *sys.stdlib_module_names}
    modules = (module for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages)
    kept = [(vars(module), vars(module).copy()) for module in modules if isinstance(module, ModuleType)]
    try:
        yield
    finally:
        for members, before in kept:
            members.update({name: before[name] for name in before if callable(before[name])})


def _explained(crash: Crash, program: Program, lines: Source, file: Source) -> Ended:
    places = [*(frame.place for frame in crash.frames), *filter(None, [crash.bad_line])]
    line = next((place.line for place in reversed(places) if place.file == str(lines.path)), None)
    if places and places[-1].file == str(lines.path) and crash.kind in IN_THE_LINES:
        return Ended(Cause(None, IN_THE_LINES[crash.kind], places[-1]), line)
    if crash.frames and crash.frames[-1].place.file == str(lines.path) and crash.frames[-1].function == "<module>":
        own = [name for name in crash.variables if name in lines.setters]  # and not those that every module has
        near = nearest(crash.name, file.setters, cutoff=0.75)
        crash = crash._replace(variables=[*own, near] if near else own)
    return Ended(explain(crash, Request(program.item, {}, [], seed=0), program.code_files).cause, line)
