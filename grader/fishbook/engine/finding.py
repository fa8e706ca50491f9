"""Which definitions in a file answer which exercises."""

import ast
import inspect
from functools import cache

from fishbook import paths
from fishbook.engine import catalog
from fishbook.engine.exercise import Exercise
from fishbook.engine.load.library import Library
from fishbook.engine.load.parsing import Broken
from fishbook.engine.load.source import Definition, Source


def in_chapter_file(source: Source, exercise: Exercise) -> list[Definition]:
    """Here the name is expected, so anything that sets it counts."""
    found = [d for d in source.definitions.values() if catalog.called(d.name, d.is_class, [exercise])]
    return found or [
        Definition(source, exercise.name, i, exercise.is_class) for i in source.setters_of(exercise.name)[:1]
    ]


def in_any_file(source: Source) -> list[tuple[Definition, list[Exercise]]]:
    """Each definition with an exercise's name, and the exercises that it could answer, the likeliest first."""
    found = []
    for definition in sorted(source.definitions.values(), key=lambda definition: definition.position):
        named = catalog.called(definition.name, definition.is_class, catalog.exercises())
        if len(named) > 1:
            named.sort(key=lambda exercise: -len(_words(definition) & _reference_words(exercise)))
        if fitting := [
            exercise for exercise in named if exercise.in_book or _takes_its_arguments(definition, exercise)
        ]:
            found.append((definition, fitting))
    return found


def near_misses(source: Source, wanted: list[Exercise]) -> list[tuple[Exercise, Definition]]:
    """Definitions that answer no exercise, but whose names are close to one of those wanted."""
    from difflib import get_close_matches

    by_name = {name.lower(): exercise for exercise in reversed(wanted) if not exercise.parts for name in exercise.names}
    taken = {catalog.spelling(name) for exercise in catalog.exercises() for name in exercise.names}
    strangers = [d for d in source.definitions.values() if catalog.spelling(d.name) not in taken][:1000]
    matches = [(match, d) for d in strangers for match in get_close_matches(d.name.lower(), by_name, 1, cutoff=0.75)]
    return [(by_name[match], definition) for match, definition in matches]


def why_missing(source: Source, exercise: Exercise) -> str:
    for _, definition in near_misses(source, [exercise]):
        return f"There is no {exercise.name}, but there is {definition.name}. Did you mean {exercise.name}?"
    for statement in source.statements:
        if isinstance(statement.node, Broken) and exercise.name in statement.node.text:
            place = source.quote(statement.filename, statement.node.error.lineno or 1)
            return f"{exercise.name} is in lines that Python cannot read ({statement.node.error.msg}).\n{place}"
        if any(getattr(node, "name", None) == exercise.name for node in statement.nodes[1:]):
            return f"{exercise.name} is indented into something else. Its first line must start at the left edge."
    return f"{source.path.name} has no {exercise.name}."


def stray_errors(source: Source, exercises: list[Exercise]) -> list[str]:
    """The syntax errors that are in no answer to one of `exercises`."""
    return [
        f"Python cannot read {source.quote(statement.filename, node.error.lineno or 1)}  ({node.error.msg})"
        for statement in source.statements
        if isinstance(node := statement.node, Broken)
        and not any(catalog.called(name, is_class, exercises) for name, is_class in statement.defines.items())
    ]


def _takes_its_arguments(definition: Definition, exercise: Exercise) -> bool:
    node = definition.statement.node
    if not isinstance(node, ast.FunctionDef):
        return True
    count = len(inspect.signature(exercise.reference).parameters)
    named = len(node.args.posonlyargs + node.args.args)
    return named - len(node.args.defaults) <= count and (count <= named or node.args.vararg is not None)


def _words(definition: Definition) -> set[str]:
    nodes = definition.statement.nodes
    return definition.statement.uses | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


@cache
def _reference_words(exercise: Exercise) -> set[str]:
    """The words of this reference that its namesakes in other chapters lack."""
    library, namesakes = Library(), catalog.called(exercise.name, exercise.is_class, catalog.exercises())
    words = {e: _words(library.source(paths.SOLUTIONS / e.chapter.file_name).definitions[e.name]) for e in namesakes}
    return words.pop(exercise).difference(*words.values())
