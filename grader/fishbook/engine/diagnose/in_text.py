"""Causes that show in the text of a failing answer."""

import ast
import inspect
import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from fishbook.authoring import Cause, Exercise, Mistake, Words, listed, say
from fishbook.authoring.mistakes import WrongCode
from fishbook.engine.diagnose.names import nearest
from fishbook.engine.load.source import Definition
from fishbook.engine.load.statement import names_from_outside


class Text:
    """The functions or methods that one check runs. The others cannot be at fault."""

    def __init__(self, exercise: Exercise, definition: Definition, called: set[str]) -> None:
        self.exercise = exercise
        self.definition = definition
        node = definition.statement.node
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        everything = {
            exercise.name if member is node or member.name == "__init__" else member.name: member
            for member in members
            if isinstance(member, ast.FunctionDef)
        }
        self.functions: dict[str, ast.FunctionDef] = {}
        waiting = sorted(called)
        while waiting:
            if (name := waiting.pop()) in everything and name not in self.functions:
                self.functions[name] = everything[name]
                waiting += [attribute.attr for attribute in _attributes_of_self(_nodes(everything[name]))]

    def fault(self) -> Cause | None:
        """Something that is wrong in any program."""
        for function in self.functions.values():
            if cause := self._fault_in(function):
                return cause
        return _attribute_never_set(self.definition.statement.nodes)

    def loose_end(self) -> Cause | None:
        """A value that is never used. Right code has some too, so this is for when nothing else explains a failure."""
        for name, function in self.functions.items():
            if cause := self._loose_end_in(function, self._expected(name)):
                return cause
        return None

    def reordered(self) -> Iterator[Mistake]:
        """Where the parameters' names suggest another order: the reference, with its parameters in that order."""
        for name, function in self.functions.items():
            expected = [parameter.name for parameter in self._expected(name)]
            yours = _parameters(function)[: len(expected)]
            lowered = [parameter.lower() for parameter in expected]
            spare = (place for place, parameter in enumerate(lowered) if parameter not in map(str.lower, yours))
            places = [lowered.index(mine.lower()) if mine.lower() in lowered else next(spare) for mine in yours]
            if places != sorted(places) == list(range(len(expected))):
                message = say(
                    "The parameters are ({yours}), but the order should be ({expected}).",
                    yours=listed(yours),
                    expected=listed(expected),
                )
                yield WrongCode(self._at(function, "argument-order", message), _reordered(self.exercise, name, places))

    def _fault_in(self, function: ast.FunctionDef) -> Cause | None:
        message: Words
        if gaps := _gaps(function):
            return self._at(gaps[0], "gap-left-in", "The `...` marks a gap in a hint. Put your own code in its place.")
        for node in _nodes(function):
            match node:
                case ast.For(body=[*_, ast.Return() as last]) | ast.While(body=[*_, ast.Return() as last]):
                    if not any(isinstance(inner, ast.Continue) for inner in _nodes(node)):
                        message = "This `return` is indented into the loop, so the loop ends in its first round."
                        return self._at(last, "return-inside-loop", message)
                case ast.Return(ast.Tuple([ast.Constant(0), ast.BinOp(ast.Constant(int()))])):
                    return self._at(node, "decimal-comma", "A comma makes a pair. A decimal is written 0.5.")
                case ast.Assign([_, _, *_], ast.Dict(keys=[]) | ast.List(elts=[])):
                    message = "This makes one dict or list with several names. Each needs one of its own."
                    return self._at(node, "one-object-two-names", message)
                case ast.FunctionDef(function.name) if node is not function:
                    wording = "This `def {name}` is inside another one. Keep just one of the two lines."
                    return self._at(node, "defined-twice", say(wording, name=function.name))
        for line, after in itertools.pairwise(function.body):
            if isinstance(line, ast.Return) and isinstance(after, ast.Assign):
                return self._at(after, "after-return", "This line comes after `return`, so it never runs.")
        return None

    def _loose_end_in(self, function: ast.FunctionDef, parameters: list[inspect.Parameter]) -> Cause | None:
        nodes = _nodes(function)
        names = [node for node in nodes if isinstance(node, ast.Name)]
        read = {node.id for node in names if not isinstance(node.ctx, ast.Store)}
        for parameter, expected in zip(_parameters(function), parameters, strict=False):
            if parameter not in read and expected.default is expected.empty:
                wording = "The parameter `{name}` is never used. Does another name stand in its place?"
                return self._at(function, "unused-parameter", say(wording, name=parameter))
        outside = names_from_outside(nodes)
        for node in names:
            if node.id in outside and self.definition.source.is_variable(node.id):
                wording = "`{name}` is no variable of this function, so it is taken from the script around it."
                return self._at(node, "script-variable", say(wording, name=node.id))
        worked_out = (n for n in nodes if isinstance(n, ast.Assign) and not isinstance(n.value, ast.Constant))
        assigned = {inner for node in worked_out for inner in _nodes(node)}
        for node in names:
            if node in assigned and node.id not in read and not node.id.startswith("_"):
                message = say("`{name}` gets a value here, but is never used. Where should it be?", name=node.id)
                return self._at(node, "unused-value", message)
        return None

    def _expected(self, name: str) -> list[inspect.Parameter]:
        reference = self.exercise.reference
        function = reference if name == self.exercise.name else getattr(reference, name, None)
        return _signature(function) if function else []

    def _at(self, node: ast.stmt | ast.expr, name: str, message: Words) -> Cause:
        return Cause(name, message, self.definition.place(node.lineno))


@lru_cache(maxsize=200)
def _nodes(node: ast.AST) -> list[ast.AST]:
    return list(ast.walk(node))


@cache
def _signature(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [parameter for parameter in inspect.signature(function).parameters.values() if parameter.name != "self"]


def _gaps(function: ast.FunctionDef) -> list[ast.Constant]:
    """Each `...` that means nothing to NumPy: it is neither part of an index, nor all of `x[...] = `."""
    subscripts = [node for node in _nodes(function) if isinstance(node, ast.Subscript)]
    indices = [s.slice for s in subscripts if isinstance(s.slice, ast.Tuple) or isinstance(s.ctx, ast.Store)]
    meant = {inner for index in indices for inner in _nodes(index)}
    dots = (node for node in _nodes(function) if isinstance(node, ast.Constant) and node.value is Ellipsis)
    return [node for node in dots if node not in meant]


def _parameters(function: ast.FunctionDef) -> list[str]:
    return [arg.arg for arg in function.args.posonlyargs + function.args.args if arg.arg != "self"]


def _reordered(exercise: Exercise, name: str, places: list[int]) -> Callable[..., Any]:
    def in_order(args: tuple[Any, ...]) -> list[Any]:
        return [arg for _, arg in sorted(zip(places, args, strict=False), key=lambda pair: pair[0])]

    if not exercise.is_class:
        return lambda *args: exercise.reference(*in_order(args))
    method = "__init__" if name == exercise.name else name
    original = getattr(exercise.reference, method)
    return type(exercise.name, (exercise.reference,), {method: lambda self, *args: original(self, *in_order(args))})


def _attributes_of_self(nodes: Iterable[ast.AST]) -> list[ast.Attribute]:
    return [node for node in nodes if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self"]


def _attribute_never_set(nodes: list[ast.AST]) -> Cause | None:
    """As in `self.maks = x <= 0`, while `self.mask` is read and keeps the None that __init__ gave it."""
    attributes = _attributes_of_self(nodes)
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    blanks = [target for node in assignments if getattr(node.value, "value", 0) is None for target in node.targets]
    written = {node.attr for node in attributes if isinstance(node.ctx, ast.Store) and node not in blanks}
    read = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}
    variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for name in sorted((read - written) & {getattr(node, "attr", "") for node in blanks}):
        if near := nearest(name, written - read):
            message = say("`self.{near}` is set, but `self.{name}` is read, and is still None.", near=near, name=name)
            return Cause("misspelt-attribute", message)
        if name in variables:
            message = say("`{name}` is set as a plain variable, so `self.{name}` is still None.", name=name)
            return Cause("missing-self", message)
    return None
