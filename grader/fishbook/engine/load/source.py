"""A parsed file or notebook, and which of its statements give a name its value."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from fishbook.engine.load import parsing
from fishbook.engine.load.reading import Cell, Document
from fishbook.engine.load.statement import DEFINITIONS, Statement

FUNCTION_MAKERS = {"vectorize", "frompyfunc", "partial"}


class Source:
    def __init__(self, path: PurePath, document: Document, problem: str | None = None) -> None:
        self.path = path
        self.problem = problem  # why the file could not be read; then it has no statements
        self.course_chapter_id = document.chapter_id
        self.cells = {_filename(path, cell): cell for cell in document.cells}
        main, script = [], []
        for filename, cell in self.cells.items():
            for node in _keep_functions_whole(parsing.parse(cell.text)):
                if isinstance(node, ast.If) and _is_main_guard(node):
                    script += [Statement(part, cell, filename) for inner in node.body for part in _one_name_each(inner)]
                else:
                    main += [Statement(part, cell, filename) for part in _one_name_each(node)]
        # The last statement wins, and `if __name__ == "__main__":` counts only for what nothing else sets.
        self.statements = script + main
        self.setters: dict[str, list[int]] = defaultdict(list)
        self.changers: dict[str, list[int]] = defaultdict(list)
        self.definitions: dict[str, Definition] = {}
        for index, statement in enumerate(self.statements):
            self._add(index, statement)

    def _add(self, index: int, statement: Statement) -> None:
        for function in statement.calls & self.definitions.keys():
            nodes = self.definitions[function].statement.nodes
            statement.sets.update(name for node in nodes if isinstance(node, ast.Global) for name in node.names)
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
                if isinstance(value, ast.Name) and value.id in self.definitions:
                    return {name: self.definitions[value.id].is_class}
                if isinstance(value, ast.Lambda) or self._is_from_module(value):
                    return {name: False}
                if isinstance(value, ast.Call) and (are_classes := self._made_by(value)):
                    return {name: are_classes[0]}
        return {}

    def _is_from_module(self, value: ast.expr | None) -> bool:
        owner = ast.unparse(value).partition(".")[0] if isinstance(value, ast.Attribute) else ""
        return any(self.statements[index].is_import for index in self.setters.get(owner, []))

    def _made_by(self, call: ast.Call) -> list[bool]:
        """For each function or class that a call may return, whether it is a class."""
        maker = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if maker not in self.definitions:
            return [False] * (maker in FUNCTION_MAKERS)
        nodes = self.definitions[maker].statement.nodes
        inner = {node.name: isinstance(node, ast.ClassDef) for node in nodes[1:] if isinstance(node, DEFINITIONS)}
        if self.definitions[maker].is_class:
            return [False] * ("__call__" in inner and "forward" not in inner)
        returned = [node.value for node in nodes if isinstance(node, ast.Return)]
        named = [inner[value.id] for value in returned if isinstance(value, ast.Name) and value.id in inner]
        return named or [False for value in returned if isinstance(value, ast.Lambda)]

    def setters_of(self, name: str, before: int | None = None) -> list[int]:
        """The statements that set `name`, latest first. A definition leads, since scripts reuse its name."""
        if before is None:
            before = self.definitions[name].position + 1 if name in self.definitions else len(self.statements)
        return [index for index in reversed(self.setters.get(name, [])) if index < before]

    def quote(self, filename: str, lineno: int) -> str:
        """A line of code with its place, such as "act.py, line 3:  return x"."""
        cell = self.cells[filename]
        text = "".join(cell.text.split("\n")[lineno - 1 : lineno]).strip()
        where = f"line {lineno}" if cell.number is None else f"cell {cell.number}, line {lineno}"
        return f"{self.path.name}, {where}:  {text[:160]}"


class Definition(NamedTuple):
    source: Source
    name: str
    position: int
    is_class: bool

    @property
    def statement(self) -> Statement:
        return self.source.statements[self.position]


def _filename(path: PurePath, cell: Cell) -> str:
    return str(path) if cell.number is None else f"<{path}, cell {cell.number}>"


def _is_main_guard(node: ast.If) -> bool:
    match node.test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], _):
            return True
    return False


def _one_name_each(node: ast.stmt | parsing.Broken) -> Iterator[ast.stmt | parsing.Broken]:
    """Split `import a, b`, so that using `a` never needs `b`."""
    match node:
        case ast.Import(names):
            yield from (ast.copy_location(ast.Import([name]), node) for name in names)
        case ast.ImportFrom(module, names, level):
            yield from (ast.copy_location(ast.ImportFrom(module, [name], level), node) for name in names)
        case _:
            yield node


def _keep_functions_whole(nodes: list[ast.stmt | parsing.Broken]) -> list[ast.stmt | parsing.Broken]:
    """A line that lost its indent cuts a function short. Its error then belongs to that function."""
    kept: list[ast.stmt | parsing.Broken] = []
    for node in nodes:
        previous = kept[-1] if kept else None
        if isinstance(previous, ast.FunctionDef | ast.ClassDef) and (error := _stray_return(node)):
            keyword = "class" if isinstance(previous, ast.ClassDef) else "def"
            kept[-1] = parsing.Broken(previous.lineno, f"{keyword} {previous.name}", error)
        else:
            kept.append(node)
    return kept


def _stray_return(node: ast.stmt | parsing.Broken) -> SyntaxError | None:
    if isinstance(node, ast.Return):
        return IndentationError("'return' is outside the function", (None, node.lineno, 1, ""))
    is_rest_of_body = (
        isinstance(node, parsing.Broken) and node.error.msg == "unexpected indent" and " return " in node.text
    )
    if is_rest_of_body and not parsing.STARTS_DEFINITION.match(getattr(node, "text", "")):
        return IndentationError("this line is outside the function", (None, node.lineno, 1, ""))
    return None
