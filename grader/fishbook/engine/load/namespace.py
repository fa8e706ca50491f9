"""Run a file lazily: a top-level statement runs only when some code asks for a name that it sets.

Python looks a global name up in the module, then in the builtins. The module stays empty here, and its "builtins" are a
dict that works each name out on first use. So a script's training loop never runs, and a stand-in is one `if`.
"""

import ast
import builtins
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

from fishbook.engine import catalog
from fishbook.engine.exercise import Exercise
from fishbook.engine.load import imports
from fishbook.engine.load.clock import TICK, Clock
from fishbook.engine.load.library import Library, chapter_id_of
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Source

MODULE_NAME = "your_code"
sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)  # dataclasses look their class's module up


class Unbound(KeyError):
    """No statement sets the name. Python turns a KeyError from the builtins into its usual NameError."""


class SetByScript(Exception):
    """The name gets its value in the script around the definitions, which is never run."""


class Program:
    """The learner's files as one exercise sees them.

    given:  exercises for which the reference stands in, even where the learner has an answer
    early:  read the file's variables as they were where the answer is defined, not as the whole script leaves them
    homes:  the file and name of the learner's own answers, for code that calls them with no working import
    """

    def __init__(
        self,
        library: Library,
        exercise: Exercise,
        given: Collection[Exercise] = (),
        homes: Mapping[Exercise, tuple[Source, str]] | None = None,
        early: bool = False,
        clock: Clock | None = None,
    ) -> None:
        self.early = early
        self.library = library
        self.exercise = exercise
        self.given = given
        self.homes = homes or {}
        self.clock = clock or Clock()
        self.stood_in: set[Exercise] = set()
        self._modules: dict[Source, Module] = {}

    def module(self, source: Source) -> "Module":
        if source not in self._modules:
            self._modules[source] = Module(self, source)
        return self._modules[source]

    def answer(self, exercise: Exercise) -> Any:
        """The learner's function or class for an exercise, or the reference's if there is none."""
        if exercise not in self.homes:
            return exercise.reference
        source, name = self.homes[exercise]
        return self.module(source).own(name)

    def fill_in(self, name: str) -> Any:
        """What a name must mean when the file that should hold it is not there."""
        if earlier := catalog.called(name, None, catalog.before(self.exercise)):
            return self.answer(earlier[-1])
        raise Unbound(name)


class Scope(dict[str, Any]):
    """Names of one file, found on first use. With `before`, as they were when that statement was reached."""

    def __init__(self, module: "Module", before: int | None = None) -> None:
        self.module = module
        self.before = before

    def __missing__(self, name: str) -> Any:
        value = self.module.find(name, self.before)
        if not self.module.running:  # a running statement may still change its mind
            self[name] = value
        return value


class Module:
    def __init__(self, program: Program, source: Source) -> None:
        self.program = program
        self.source = source
        self.running: list[int] = []
        self._results: dict[int, Scope] = {}
        self._searching: set[str] = set()
        scope = Scope(self)
        scope.update(
            {TICK: program.clock.tick, "__import__": self._import, "__build_class__": builtins.__build_class__}
        )
        self._globals = {
            "__builtins__": scope,
            "__name__": MODULE_NAME,
            "__file__": str(source.path),
            "__package__": "",
        }

    def find(self, name: str, before: int | None = None) -> Any:
        """What `name` means to code in this file."""
        if name in self._globals:
            return self._globals[name]
        if before is None and self.program.early and name not in self.source.definitions:
            source, answer = self.program.homes[self.program.exercise]
            if source is self.source and answer in source.definitions:
                with suppress(Unbound):
                    return self._find(name, source.definitions[answer].position)
        try:
            return self._find(name, before)
        except Unbound:
            if before is not None:
                return self.find(name)  # cells of a notebook are often run out of order
            if self._must_import(name):
                raise
            return self.program.fill_in(name)

    def _find(self, name: str, before: int | None) -> Any:
        try:
            return self.export(name, before)
        except Unbound:
            if name in imports.BUILTINS:
                return imports.BUILTINS[name]
            raise

    def _must_import(self, name: str) -> bool:
        """A reader's file may be an excerpt that lacks its helpers. But a name that Python would miss is a mistake."""
        if "*" in self.source.setters:
            return False
        definitions, home = self.source.definitions.values(), chapter_id_of(self.source.path, self.program.library)
        return any(
            (home and home != exercise.chapter.id)
            or any(catalog.called(d.name, d.is_class, [exercise]) for d in definitions)
            for exercise in catalog.called(name, None, catalog.before(self.program.exercise))[-1:]
        )

    def export(self, name: str, before: int | None = None) -> Any:
        """What `from this_file import name` gives."""
        definition = self.source.definitions.get(name)
        stand_ins = definition and catalog.called(name, definition.is_class, self.program.given)
        if stand_ins and (self.source, name) not in self.program.homes.values():
            self.program.stood_in.add(stand_ins[-1])
            return stand_ins[-1].reference
        return self.own(name, before)

    def own(self, name: str, before: int | None = None) -> Any:
        setters = self.source.setters_of(name, before)
        for index in setters:
            statement = self.source.statements[index]
            is_broken = isinstance(statement.node, Broken) and not statement.defines
            if (is_broken or self.source.is_script(index)) and index != setters[-1]:
                continue  # an earlier statement sets it too
            if self.source.is_script(index):
                raise SetByScript(name)
            result = self._run(index)
            if name in self._globals:  # a function has set it, with `global`
                return self._globals[name]
            if name in result:
                if not self.source.statements[index].is_import:
                    self._run_changes(name, index, before)
                return result[name]
        return self._from_star_imports(name)

    def _run_changes(self, name: str, set_at: int, before: int | None) -> None:
        for index in self.source.changers.get(name, []):
            if set_at < index and (before is None or index < before) and not self.source.is_script(index):
                self._run(index)

    def _run(self, index: int) -> Scope:
        if index not in self._results:
            self._results[index] = Scope(self, before=index)
            self.running.append(index)
            try:
                exec(self.source.statements[index].code, self._globals, self._results[index])
            except BaseException as error:
                del self._results[index]
                if isinstance(error, KeyError):  # it would pass for "no such name"
                    raise LookupError(f"no key {error}").with_traceback(error.__traceback__) from None
                raise
            finally:
                self.running.pop()
        return self._results[index]

    def _from_star_imports(self, name: str) -> Any:
        if name in self._searching:  # two files may import * from each other
            raise Unbound(name)
        self._searching.add(name)
        try:
            nodes = [self.source.statements[index].node for index in self.source.setters_of("*")]
            stars = [
                self._import(n.module or "", None, None, ["*"], n.level) for n in nodes if isinstance(n, ast.ImportFrom)
            ]
            for module in sorted(stars, key=lambda module: isinstance(module, imports.Absent)):
                if (value := imports.star_member(module, name)) is not imports.NOTHING:
                    return value
            raise Unbound(name)
        finally:
            self._searching.discard(name)

    def _import(self, name: str, _globals: Any = None, _locals: Any = None, members: Any = (), level: int = 0) -> Any:
        try:
            return imports.load(self.program, self.source, name, members or (), level)
        except ModuleNotFoundError as error:
            caller = sys._getframe(1)
            around = self.source.nodes_around(caller.f_code.co_filename, caller.f_lineno)
            if any(isinstance(node, ast.Try) and node.body[-1].lineno >= caller.f_lineno for node in around):
                raise  # the code has a plan for this
            return imports.Absent(self.program, error)
