"""A catalogued mistake as a learner would type it: code that needs nothing of the catalogue's, helpers included."""

import ast
import builtins
import copy
import dis
import inspect
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from fishbook.authoring import Exercise
from fishbook.authoring.mistakes import Edit
from fishbook.engine.diagnose.wrong_answers import edited_code, reference_code

KEPT_DECORATORS = ("dataclass", "property", "staticmethod", "classmethod")


def typed(exercise, mistake):
    """It may use the names that the exercise's chapter file has."""
    writer = _Writer(exercise)
    if isinstance(mistake, Edit):
        [definition] = ast.parse(edited_code(exercise, mistake)).body
    else:
        definition = writer.definition(mistake.code)
    definition.name = mistake.method or exercise.name
    if mistake.method:
        method, [definition] = definition, ast.parse(reference_code(exercise)).body
        definition.body = [method if getattr(node, "name", "") == method.name else node for node in definition.body]
    return "\n\n\n".join([*writer.helpers, _text(definition)])


class _Writer:
    def __init__(self, exercise):
        self.helpers = []
        self._at_hand = {name: it for name, it in vars(exercise.chapter.reference).items() if name != exercise.name}
        self._taken = {*self._at_hand, *(name for other in exercise.chapter.pack.exercises for name in other.names)}
        self._names = {}

    def definition(self, code):
        node = copy.deepcopy(_node_of(code))
        if isinstance(node, ast.Lambda):
            node = ast.FunctionDef("answer", node.args, [ast.Return(node.body)], [])
        names = vars(sys.modules[code.__module__])
        kept = [decorator for decorator in node.decorator_list if ast.unparse(decorator).startswith(KEPT_DECORATORS)]
        node.decorator_list = [self._resolved(decorator, names) for decorator in kept]
        if ast.get_docstring(node) and len(node.body) > 1:
            del node.body[0]
        if isinstance(node, ast.ClassDef):
            node.bases = [self._expression(base, base.__name__) for base in _bases(code)]
            node.body = [self._member(member, code, names) for member in node.body]
            return node
        node.args.defaults = [self._expression(value, "default") for value in code.__defaults__ or ()]
        outside = {name: names[name] for name in _global_names(code.__code__) if name in names}
        outside |= {name: it for name, it in inspect.getclosurevars(code).nonlocals.items() if name != "__class__"}
        node.body = [self._resolved(statement, outside) for statement in node.body]
        return node

    def _member(self, node, owner, names):
        if not isinstance(node, ast.FunctionDef):
            return self._resolved(node, names)
        member = vars(owner)[node.name]
        return self.definition(member.fget if isinstance(member, property) else inspect.unwrap(member))

    def _resolved(self, tree, outside):
        expression = self._expression

        class Resolver(ast.NodeTransformer):
            def visit_Name(self, node):
                return expression(outside[node.id], node.id) if node.id in outside else node

            def visit_Attribute(self, node):
                if owner := _part_of_the_kit(node.value, outside):
                    value = getattr(owner, node.attr)
                    return expression(value, getattr(value, "__name__", node.attr))
                return self.generic_visit(node)

            def visit_AnnAssign(self, node):
                node.annotation = ast.Name("object")
                return self.generic_visit(node)

        return Resolver().visit(tree)

    def _expression(self, value, name):
        if not (callable(value) or isinstance(value, ModuleType)):
            return ast.parse(repr(value), mode="eval").body
        if value is self._at_hand.get(name) or value is vars(builtins).get(name):
            return ast.Name(name)
        if value not in self._names:
            while name in self._taken:
                name = f"own_{name}"
            self._taken.add(name)
            self._names[value] = name
            self.helpers.append(self._helper(value, name))
        return ast.Name(self._names[value])

    def _helper(self, value, name):
        if isinstance(value, ModuleType):
            return f"import {value.__name__} as {name}"
        if not _is_the_kits(value.__module__):
            return f"from {value.__module__} import {value.__name__} as {name}"
        definition = self.definition(value)
        definition.name = name
        return _text(definition)


def _part_of_the_kit(node, outside):
    """The exercise or the module that an expression such as `checks.Affine` stands for, if it does."""
    if isinstance(node, ast.Attribute):
        value = getattr(_part_of_the_kit(node.value, outside), node.attr, None)
    else:
        value = outside.get(getattr(node, "id", None))
    is_module = isinstance(value, ModuleType) and _is_the_kits(value.__name__)
    return value if is_module or isinstance(value, Exercise) else None


def _bases(kind):
    return [base for base in getattr(kind, "__orig_bases__", kind.__bases__) if base is not object]


def _is_the_kits(module):
    return module.startswith("fishbook.")


def _global_names(code):
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _global_names(inner)


def _node_of(code):
    nodes = _definitions_in(inspect.getsourcefile(code))
    if isinstance(code, type):
        [node] = [node for node in nodes if isinstance(node, ast.ClassDef) and node.name == code.__name__]
        return node
    # One line may hold several lambdas, so go by where its instructions stand.
    line, column = max((line, column) for line, _, column, _ in code.__code__.co_positions() if line and column)
    around = (node for node in nodes if (node.lineno, node.col_offset) <= (line, column) < _end_of(node))
    return [node for node in around if getattr(node, "name", "<lambda>") == code.__code__.co_name][-1]


def _end_of(node):
    return node.end_lineno, node.end_col_offset


@cache
def _definitions_in(file):
    nodes = ast.walk(ast.parse(Path(file).read_text(encoding="utf-8")))
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda)]


def _text(definition):
    for node in ast.walk(definition):
        if isinstance(node, ast.arg | ast.FunctionDef):
            node.annotation = node.returns = None
    return ast.unparse(ast.fix_missing_locations(definition))
