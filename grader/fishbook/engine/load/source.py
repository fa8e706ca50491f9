"""A parsed file or notebook, and which of its statements give a name its value."""

import ast
import builtins
import os
from collections import defaultdict
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from fishbook.engine.exercise import Place
from fishbook.engine.load.reading import Cell, Document
from fishbook.engine.load.statement import Statement, root_of
from fishbook.engine.load.units import units

FUNCTION_MAKERS = {"vectorize", "frompyfunc", "partial"}
SIDE_EFFECTS = {"open", "input", "print", "exit", "plt", "pickle", "load_mnist"}


class Source:
    def __init__(self, path: PurePath, document: Document, problem: str | None = None) -> None:
        self.path = path
        self.problem = problem  # why the file could not be read; then it has no statements
        self.course_chapter_id = document.chapter_id
        self.cells = {_filename(path, cell): cell for cell in document.cells}
        main: list[Statement] = []
        guarded: list[Statement] = []
        for filename, cell in self.cells.items():
            for node, is_guarded in units(cell.text):
                (guarded if is_guarded else main).append(Statement(node, cell, filename))
        for statement in guarded:
            statement.sets -= vars(builtins).keys() - statement.defines.keys()  # as in `sum = 0`
        # The last statement wins, and `if __name__ == "__main__":` counts only for what nothing else sets.
        self.statements = guarded + main
        self.setters: dict[str, list[int]] = defaultdict(list)
        self.changers: dict[str, list[int]] = defaultdict(list)
        self.imported: set[str] = set()
        self.definitions: dict[str, Definition] = {}
        for index, statement in enumerate(self.statements):
            self._add(index, statement)

    def _add(self, index: int, statement: Statement) -> None:
        for function in statement.calls & self.definitions.keys():
            statement.sets |= self.definitions[function].statement.globals_set
        if statement.is_import:
            self.imported |= statement.sets
        for name in statement.sets:
            self.setters[name].append(index)
        for name in statement.changes:
            self.changers[name].append(index)
        for name, is_class in (statement.defines or self._assigned_definitions(statement)).items():
            self.definitions[name] = Definition(self, name, index, is_class)

    def _assigned_definitions(self, statement: Statement) -> dict[str, bool]:
        """`relu = lambda x: ...` and `AND = make_gate(...)` define something. A script's `relu = Relu()` does not."""
        match statement.node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                return {name: is_class for is_class in self._defined_by(value)}  # noqa: B035
        return {}

    def _defined_by(self, value: ast.expr | None) -> list[bool]:
        """Whether the value is a class, if it is a function or a class at all."""
        match value:
            case ast.Name(other) if other in self.definitions:
                return [self.definitions[other].is_class]
            case ast.Call(ast.Name(maker)) if maker in self.definitions:
                return self.definitions[maker].statement.makes[:1]
            case ast.Call(ast.Name(maker) | ast.Attribute(attr=maker)) if maker in FUNCTION_MAKERS:
                return [False]
            case ast.Attribute() if root_of(value) in self.imported:
                return [False]
        return [False] * isinstance(value, ast.Lambda)

    def setters_of(self, name: str, before: int | None = None) -> list[int]:
        """The statements that set `name`, latest first. A definition leads, since scripts reuse its name."""
        if before is None:
            before = self.definitions[name].position + 1 if name in self.definitions else len(self.statements)
        return [index for index in reversed(self.setters.get(name, [])) if index < before]

    def is_variable(self, name: str) -> bool:
        """Is it a script's variable, and not a definition, an import or a CONSTANT?"""
        is_constant = name.isupper() and len(name) > 2
        return name in self.setters and not (is_constant or name in self.definitions or name in self.imported)

    def is_script(self, index: int) -> bool:
        """Would this statement train, plot, or read or write files? Then it is never run."""
        statement = self.statements[index]
        if isinstance(statement.node, ast.For | ast.While | ast.With):
            return not statement.is_arithmetic
        if not isinstance(statement.node, ast.Assign) or not all(map(self.is_variable, statement.sets)):
            return False
        reached, waiting = set(), list(statement.uses)
        while waiting:
            reached.add(name := waiting.pop())
            waiting += self.definitions[name].statement.uses - reached if name in self.definitions else []
        return bool((reached - statement.uses) & SIDE_EFFECTS) or "load_mnist" in reached

    @cached_property
    def import_folders(self) -> list[PurePath]:
        """The folders that lines such as `sys.path.append("../common")` name. Those lines are never run."""
        folders = []
        for statement in (statement for statement in self.statements if "sys" in statement.changes):
            texts = [node for node in statement.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
            parts = [
                str(text.value).replace("\\", "/").lstrip("/") for text in sorted(texts, key=lambda t: t.col_offset)
            ]
            folders.append(PurePath(os.path.normpath(self.path.parent.joinpath(*parts))))
        return folders

    def quote(self, filename: str, lineno: int) -> str:
        """A line of code with its place, such as "act.py, line 3:  return x"."""
        cell = self.cells[filename]
        text = "".join(cell.text.split("\n")[lineno - 1 : lineno]).strip()
        where = f"line {lineno}" if cell.number is None else f"cell {cell.number}, line {lineno}"
        return f"{self.path.name}, {where}:  {text[:160]}"

    def place(self, filename: str, lineno: int) -> Place:
        return Place(str(self.path), self.cells[filename].number, lineno)

    def nodes_around(self, filename: str, lineno: int) -> list[ast.stmt]:
        """The statements that hold a line, the outermost first."""
        spanning = (s for s in self.statements if s.filename == filename and _holds(s.node, lineno))
        nodes = (node for statement in spanning for node in statement.nodes if isinstance(node, ast.stmt))
        return [node for node in nodes if _holds(node, lineno) and node.end_col_offset]  # a tick has no width


class Definition(NamedTuple):
    source: Source
    name: str
    position: int
    is_class: bool

    @property
    def statement(self) -> Statement:
        return self.source.statements[self.position]


def _holds(node: object, lineno: int) -> bool:
    return isinstance(node, ast.stmt) and node.lineno <= lineno <= (node.end_lineno or 0)


def _filename(path: PurePath, cell: Cell) -> str:
    return str(path) if cell.number is None else f"<{path}, cell {cell.number}>"
