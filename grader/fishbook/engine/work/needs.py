"""Which of a learner's own answers an end-to-end item, a picture or a training run needs."""

import ast
from collections.abc import Callable, Iterable

from fishbook.authoring import Exercise
from fishbook.engine.catalog import called
from fishbook.engine.load.source import Definition

BestAnswer = Callable[[Exercise], Definition | None]


def needed_for(parts: Iterable[Exercise], own: list[Exercise], best_answer: BestAnswer) -> list[Exercise]:
    """Those of `own` that `parts` use, themselves included, in order."""
    needed: set[Exercise] = set()
    waiting = [part for part in parts if part in own]
    while waiting:
        part = waiting.pop()
        if part not in needed:
            needed.add(part)
            if answer := best_answer(part):
                waiting += _used_by(answer, [other for other in own if other is not part], best_answer, set())
    return sorted(needed, key=lambda part: part.order)


def _used_by(
    definition: Definition, among: list[Exercise], best_answer: BestAnswer, visited: set[str]
) -> list[Exercise]:
    """The exercises that a definition names, either itself or through its helpers."""
    definitions = definition.source.definitions
    used = []
    for name in _names_in(definition):
        if name not in definitions:
            used += called(name, None, among)[-1:]
        elif name not in visited:
            visited.add(name)
            helper = definitions[name]
            named = called(name, helper.is_class, among)
            answered = [other for other in named if (best := best_answer(other)) and best.statement is helper.statement]
            used += answered or _used_by(helper, among, best_answer, visited)
    return used


def _names_in(definition: Definition) -> set[str]:
    """Its global names, and what it takes from a module, as `softmax` in `functions.softmax`."""
    modules = definition.source.imported - {"np", "numpy"}
    attributes = [node for node in definition.statement.nodes if isinstance(node, ast.Attribute)]
    return definition.statement.uses | {node.attr for node in attributes if getattr(node.value, "id", "") in modules}
