"""One top-level statement: the names that it sets or changes, and its compiled code."""

import __future__

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterator
from functools import cached_property
from types import CodeType

from fishbook.engine.load.clock import TICK, add_ticks
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.reading import Cell

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
OWN_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
ARITHMETIC = {
    "np",
    "numpy",
    "math",
    "range",
    "len",
    "enumerate",
    "zip",
    "int",
    "float",
    "abs",
    "min",
    "max",
    "sum",
    TICK,
}


class Statement:
    def __init__(self, node: ast.stmt | Broken, cell: Cell, filename: str) -> None:
        self.node = node
        self.cell = cell
        self.filename = filename
        self.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        self.sets: set[str] = set()
        self.changes: set[str] = set()  # as in `table["a"] = 1` or `table.update(...)`
        self.calls: set[str] = set()
        self.defines: dict[str, bool] = {}  # each `def` or `class`, and whether it is a class
        if isinstance(node, Broken):
            self._read_broken(unicodedata.normalize("NFKC", node.text))
        else:
            for inner in _same_scope(node):
                self._read(inner)
        self.is_stub = isinstance(node, DEFINITIONS) and _is_stub(node)

    @cached_property
    def code(self) -> CodeType:
        if isinstance(self.node, Broken):
            self.node.error.filename = self.filename
            raise self.node.error.with_traceback(None)
        module = ast.Module([add_ticks(self.node)], [])
        with warnings.catch_warnings(action="ignore"):
            # Annotations are never evaluated, so what only they need is never loaded.
            return compile(module, self.filename, "exec", __future__.annotations.compiler_flag, dont_inherit=True)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [] if isinstance(self.node, Broken) else list(ast.walk(self.node))

    @cached_property
    def is_arithmetic(self) -> bool:
        """Does it end by itself, and call nothing but arithmetic and the tables that it fills?"""
        called = {root_of(node.func) for node in self.nodes if isinstance(node, ast.Call)}
        return not isinstance(self.node, ast.While) and called <= ARITHMETIC | self.changes

    @cached_property
    def globals_set(self) -> set[str]:
        return {name for node in self.nodes if isinstance(node, ast.Global) for name in node.names}

    @cached_property
    def makes(self) -> list[bool]:
        """For each function or class that a call to this definition may return, whether it is a class."""
        inner = {node.name: isinstance(node, ast.ClassDef) for node in self.nodes[1:] if isinstance(node, DEFINITIONS)}
        if isinstance(self.node, ast.ClassDef):
            return [False] * ("__call__" in inner and "forward" not in inner)
        returned = [node.value for node in self.nodes if isinstance(node, ast.Return)]
        named = [inner[value.id] for value in returned if isinstance(value, ast.Name) and value.id in inner]
        return named or [False for value in returned if isinstance(value, ast.Lambda)]

    @cached_property
    def uses(self) -> set[str]:
        """The names that it reads and does not set itself."""
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        own = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return {node.id for node in names} - own - {node.id for node in names if isinstance(node.ctx, ast.Store)}

    def _read(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self.sets.add(name)
                self.defines[name] = isinstance(node, ast.ClassDef)
            case ast.Name(name, ast.Store()):
                self.sets.add(name)
            case ast.alias(name, other_name):
                self.sets.add(other_name or name.partition(".")[0])
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                self.changes.add(root_of(node))
            case ast.Expr(ast.Call(ast.Attribute(owner, "append" | "extend" | "update" | "insert" | "add" | "fill"))):
                self.changes.add(root_of(owner))
            case ast.Expr(ast.Call(ast.Name("setattr"), [owner, *_])):
                self.changes.add(root_of(owner))
            case ast.Expr(ast.Call(ast.Name(name))):
                self.calls.add(name)

    def _read_broken(self, text: str) -> None:
        if definition := re.match(r"(?:@.*\n)*\s*(def|class)\s*(\w+)", text, re.IGNORECASE):
            self.sets.add(definition[2])
            self.defines[definition[2]] = definition[1].lower() == "class"
        elif assignment := re.match(r"(\w+)\s*=", text):
            self.sets.add(assignment[1])
        elif imported := re.match(r"(?:from .*)?import\s(.*)", text):
            self.sets.update(re.findall(r"\w+", imported[1]))


def _same_scope(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, OWN_SCOPES):
            waiting += ast.iter_child_nodes(node)


def root_of(node: ast.AST) -> str:
    """The `a` of `a.b[c].d`, or "" if that is no plain name."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            code = [line for line in body if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))]
            return bool(code) and all(map(_is_stub, code))
    return False
