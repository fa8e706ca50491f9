"""Prove from the text that a name has the value that its last statement gives it, whatever the script does.

A statement is *quiet* if it calls nothing: an import, a `def`, a class of such things, or a literal. It is *plain* if
it also makes no list, dict or set, which a script could change in place. A script can still *meddle* with what a plain
statement made, by assigning to a global or an attribute.
Where any of this is in doubt, the loader does not guess: it runs the files in full.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from fishbook.engine.load.magics import SHELL

# Python's ways of reaching a file's names without spelling them out.
REFLECTION = {"globals", "locals", "vars", "eval", "exec", "setattr", "delattr"}
REFLECTIVE_ATTRIBUTES = {"__dict__", "__globals__", "f_globals", "modules", "user_ns"}
REFLECTIVE_ATTRIBUTES |= {"chdir"}  # it changes what every import and every file name means

METHOD_KINDS = {"staticmethod", "classmethod", "property"}
PLAIN_EXPRESSIONS = (ast.Constant, ast.Attribute, ast.Subscript, ast.Tuple, ast.UnaryOp, ast.BinOp)
CONTAINERS = (ast.List, ast.Dict, ast.Set)


def inputs_if_quiet(statement: ast.stmt) -> tuple[set[str] | None, bool]:
    """The names that it reads as it runs, or None if it is not quiet. And whether it makes a list, dict or set."""
    inputs, makes_container = set(), False
    waiting: list[ast.AST | None] = [statement]
    while waiting:
        match node := waiting.pop():
            case None | ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.FunctionDef(args=arguments) | ast.Lambda(args=arguments):
                if any(getattr(kind, "id", None) not in METHOD_KINDS for kind in getattr(node, "decorator_list", [])):
                    return None, False
                waiting += [*arguments.defaults, *arguments.kw_defaults]
            case ast.ClassDef(bases=bases, keywords=[], body=body, decorator_list=[]):
                waiting += [*bases, *body]
            case ast.Assign(targets, value):
                waiting += [*targets, value]
            case ast.AnnAssign(target, _, value):
                waiting += [target, value]
            case ast.Name(name, context):
                if isinstance(context, ast.Load):
                    inputs.add(name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return None, False
            case _ if isinstance(node, PLAIN_EXPRESSIONS + CONTAINERS):
                makes_container |= isinstance(node, CONTAINERS)
                waiting += [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
            case _:
                return None, False
    return inputs, makes_container


@dataclass
class Meddling:
    """What some code might change. Names go by their spelling alone, so that this holds across files."""

    assigned: set[str] = field(default_factory=set)  # `global h`; and `config` and `h` in `config.h = 1`
    filled: set[str] = field(default_factory=set)  # `os` in `os.environ["A"] = "1"`
    passed_on: set[str] = field(default_factory=set)  # not only called, so it may be known by another name too
    sets_attributes: bool = False  # of anything but `self`
    is_reflective: bool = False

    def add(self, other: "Meddling") -> None:
        self.assigned |= other.assigned
        self.filled |= other.filled
        self.passed_on |= other.passed_on
        self.sets_attributes |= other.sets_attributes
        self.is_reflective |= other.is_reflective

    def may_change(self, name: str, is_constant: bool = False) -> bool:
        if self.is_reflective or name in self.assigned:
            return True
        return not is_constant and (name in self.filled or (self.sets_attributes and name in self.passed_on))


def meddling_in(nodes: Iterable[ast.AST]) -> Meddling:
    """`nodes` has each parent before its children."""
    found = Meddling()
    only_used: set[ast.AST] = set()  # what is called, looked into or stands in an annotation
    for node in nodes:
        match node:
            case ast.Global(names):
                found.assigned.update(names)
            case ast.Call(ast.Name("setattr" | "vars") as function, [ast.Name("self"), *_]):
                only_used.add(function)
            case ast.Call(function):
                if getattr(function, "id", None) not in REFLECTION:
                    only_used.add(function)
            case ast.arg(annotation=ast.expr() as kind) | ast.FunctionDef(returns=ast.expr() as kind):
                only_used.update(ast.walk(kind))
            case ast.Attribute(ast.Name("self") as owner):
                only_used.add(owner)
            case ast.Attribute(owner, name, context):
                only_used.add(owner)
                found.is_reflective |= name in REFLECTIVE_ATTRIBUTES or root_of(owner) == SHELL
                if not isinstance(context, ast.Load):
                    found.assigned |= {name, root_of(owner), getattr(owner, "attr", "")}
                    found.sets_attributes = True
                    found.is_reflective |= _may_be_any_class(owner)
                elif node not in only_used:
                    found.passed_on.add(name)
            case ast.Subscript(ast.Attribute() as owner, ctx=ast.Store() | ast.Del()):
                found.filled.add(root_of(owner))
            case ast.alias(name, str()):
                found.passed_on.add(name)
            case ast.Name(name, ast.Load()) if node not in only_used:
                found.passed_on.add(name)
                found.is_reflective |= name in REFLECTION
    return found


def _may_be_any_class(owner: ast.expr) -> bool:
    match owner:
        case ast.Call() | ast.Name("cls") | ast.Attribute(attr="__class__"):
            return True
    return False


def root_of(node: ast.AST) -> str:
    """The `a` of `a.b[c].d`, or "" if that is no plain name."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
