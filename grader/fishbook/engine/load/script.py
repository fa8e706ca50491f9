"""Run files from the top, as Python does, without waiting for their training loops.

A statement that fails, or takes too long, is passed over. What it would have set keeps the reason, for whoever asks.
"""

import builtins
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from fishbook.basics.errors import FishbookError
from fishbook.engine.load import imports
from fishbook.engine.load.clock import OutOfTime
from fishbook.engine.load.namespace import Module
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.processor_time import processor_time
from fishbook.engine.load.reading import Cell
from fishbook.engine.load.relevance import Relevance
from fishbook.engine.load.source import Source
from fishbook.engine.load.statement import Statement
from fishbook.engine.load.units import Role

if TYPE_CHECKING:
    from fishbook.engine.load.program import Program

# Seconds of processor time for one top-level statement.
PATIENT_SECONDS = 5.0  # if the answer can reach what it sets or changes
BRIEF_SECONDS = 0.1  # for the others, which matter only through a random seed, a file or the like
ONCE_SECONDS = 0.005  # in haste, one of those that has taken longer is not run again
QUICK_TO_IMPORT = {"numpy", "fishbook", *sys.stdlib_module_names}


class TooSlow(Exception):
    """The statement that sets a name was stopped."""


class FullRun:
    def __init__(self, program: "Program", sources: list[Source]) -> None:
        self.program = program
        self.sources = sources
        self.is_hasty = False  # see `Relevance`
        self.was_cut_short = False  # a statement stopped half way. The next run leaves it out, and is the one to use
        self.as_kernel = False  # an error ends its cell, and a cell with a syntax error does not start
        self._patience = PATIENT_SECONDS
        self._matters = True  # of the statement that is running

    @cached_property
    def relevance(self) -> Relevance:
        return Relevance(self.sources, [name for _, name in self.program.homes.values()], is_hasty=self.is_hasty)

    def may_import(self, package: str) -> bool:
        """A script that only plots, or trains with Keras, should not make the learner wait for those."""
        return self._matters or package in QUICK_TO_IMPORT

    def run(self, module: Module) -> None:
        source, clock = module.source, self.program.clock
        self.program.code_files.note_lookup(source, None)
        seconds, mattered = clock.seconds, self._matters
        module.is_running = True
        try:
            main = [index for index, statement in enumerate(source.statements) if statement.role is Role.MAIN]
            as_kernel = self.as_kernel and source.is_notebook
            ended = {s.cell for s in source.statements if as_kernel and isinstance(s.node, Broken) and not s.defines}
            for index in main:
                statement = source.statements[index]
                if statement.cell not in ended:
                    has_failed = self._run_statement(module, index, self.relevance.matters(source, statement))
                    if has_failed and as_kernel:
                        ended.add(statement.cell)
            self._run_for_missing_names(module)
            for name in source.definitions:
                self._stand_in(module, name)
        finally:
            module.is_running, self._matters = False, mattered
            clock.start(seconds)

    def _run_for_missing_names(self, module: Module) -> None:
        """Python would miss them. But cells are run out of order, and `python file.py` runs the guarded part too."""
        source, names = module.source, module.names
        builtin_names = vars(builtins).keys() - source.definitions.keys()
        missing = (self.relevance.names - names.keys() - builtin_names) & {*source.setters, *source.spare_globals}
        if not (missing := missing - {"*"}):
            return
        needed, before = Relevance(self.sources, missing, with_spares=True), dict(names)
        failed = set(module.failures)
        came_too_early = {name for name, (error, _) in module.failures.items() if isinstance(error, NameError)}
        for index, statement in enumerate(source.statements):
            if statement.role is Role.SPARE:
                is_due = bool(missing - failed) and needed.matters(source, statement)
            elif statement.role is Role.INNER:
                is_due = not statement.sets.isdisjoint(missing - names.keys())
            else:
                is_due = not statement.sets.isdisjoint(missing & came_too_early)
            if is_due:
                self._run_statement(module, index, matters=True)
        for name in (names.keys() - before.keys()) & builtin_names:
            del names[name]  # as after `sum = 0`
        names.update(before)

    def _run_statement(self, module: Module, index: int, matters: bool) -> bool:
        """True if it has an error that Python would raise too."""
        statement, names, has_failed = module.source.statements[index], module.names, False
        self._matters = matters or statement.may_write_a_needed_file
        seconds = self._patience if self._matters else BRIEF_SECONDS
        earlier = {name: names[name] for name in statement.sets if name in names}
        try:
            self._within(seconds, module, index)
        except BaseException as error:
            if is_stop(error):
                raise
            has_failed = isinstance(error, Exception) and not isinstance(error, TooSlow | ImportError)
            if isinstance(error, TooSlow) and seconds == PATIENT_SECONDS:
                self._patience = BRIEF_SECONDS  # one long wait is enough
            if isinstance(error, FileNotFoundError) and matters:
                self._wait_for_those_cut_short(module.source.statements[:index])
            for name in statement.defines:  # the learner meant this one, and must hear what is wrong with it
                names.pop(name, None)
            module.failures |= dict.fromkeys(statement.sets - names.keys(), (error, error.__traceback__))
        else:
            for name in statement.sets:
                module.failures.pop(name, None)
                if isinstance(names.get(name), imports.Absent) and name in earlier:
                    names[name] = earlier[name]  # an import that fails sets nothing
                if name == "*" or getattr(module.source.definitions.get(name), "position", None) == index:
                    module.defined[index] = names.get(name)
        for name in statement.defines:
            self._stand_in(module, name)
        return has_failed

    def _wait_for_those_cut_short(self, statements: list[Statement]) -> None:
        for statement in statements:
            if statement.too_slow_for and not statement.may_write_a_needed_file:
                statement.may_write_a_needed_file = self.was_cut_short = True

    def _within(self, seconds: float, module: Module, index: int) -> None:
        statement, clock = module.source.statements[index], self.program.clock
        if statement.too_slow_for >= seconds:
            raise TooSlow(seconds)
        try:
            clock.start(seconds)
            started = processor_time()
            module.run(index, into=module.names)
            if not statement.is_plain:
                clock.tick()  # one long call into NumPy has none of its own
            if (
                self.is_hasty
                and not (self._matters or statement.is_quiet)
                and processor_time() > started + ONCE_SECONDS
            ):
                statement.too_slow_for = seconds
        except OutOfTime:
            statement.too_slow_for, self.was_cut_short = seconds, True
            raise TooSlow(seconds) from None

    def _stand_in(self, module: Module, name: str) -> None:
        if reference := self.program.stand_in(module.source, name):
            module.names[name] = reference


def may_depend_on_errors(source: Source, name: str) -> bool:
    """Could an error in a cell of this notebook keep a line from running that changes what `name` does?"""
    risky: set[Cell] = {statement.cell for statement in source.statements if isinstance(statement.node, Broken)}
    at_risk = []
    for statement in source.statements:
        is_first_value = statement.is_quiet and all(len(source.setters[name]) == 1 for name in statement.sets)
        if statement.cell in risky and not is_first_value:
            at_risk.append(statement)
        if not statement.is_quiet or statement.inputs:
            risky.add(statement.cell)
    relevance = Relevance([source], [name]) if at_risk else None
    return any(relevance and relevance.matters(source, statement) for statement in at_risk)


def is_stop(error: BaseException) -> bool:
    """Does the user want to stop, or is the kit's data damaged? Neither is the fault of the code."""
    return isinstance(error, KeyboardInterrupt | FishbookError) or type(error).__name__ in ("BdbQuit", "Exit")
