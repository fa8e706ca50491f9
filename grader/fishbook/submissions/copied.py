"""Which answers look like a copy of the kit's own solutions. They keep their points, and a grader flags them."""

import ast
import textwrap
from collections import defaultdict
from functools import cache
from pathlib import PurePath

from fishbook.workspace import stubs
from fishbook.authoring import Chapter, Exercise
from fishbook.engine.load.source import Definition
from fishbook.engine.work import Work

WORKSPACE_FILE = "### BEGIN SOLUTION"  # no stub and no released notebook has this line
# One short answer may equal the reference's by chance. This share of a whole chapter does not.
SHARE_OF_A_CHAPTER = 0.75


def copied(work: Work) -> list[Exercise]:
    """The exercises, in order, whose counted answer earns points and looks like a copy.

    Either it still holds the solutions' marker, or its stub is untouched and its file repeats the chapter's solutions.
    """
    found = set()
    repeated: dict[tuple[Chapter, PurePath], list[Exercise]] = defaultdict(list)
    for exercise in work.items:
        if not work.versions(exercise) or not work.result(exercise).points:
            continue
        answer, *others = (definition for _, definition in work.versions(exercise))
        text = _text(answer)
        if WORKSPACE_FILE in text:
            found.add(exercise)
        if any(_is_left_behind(other, answer) for other in others) and _is_the_solution(text, exercise):
            repeated[exercise.chapter, answer.source.path].append(exercise)
    for (chapter, _), exercises in repeated.items():
        if len(exercises) >= SHARE_OF_A_CHAPTER * sum(not exercise.parts for exercise in chapter.items):
            found.update(exercises)
    return [exercise for exercise in work.items if exercise in found]


def _is_left_behind(other: Definition, answer: Definition) -> bool:
    """Is this the stub that should have been filled in? A blank notebook beside a solved one is a second download."""
    path = answer.source.path
    is_second_download = path.suffix == ".ipynb" and path.parent == other.source.path.parent
    return other.statement.is_stub and not is_second_download


def _text(definition: Definition) -> str:
    node = definition.statement.node
    last = getattr(node, "end_lineno", None) or node.lineno
    return "\n".join(definition.statement.cell.text.split("\n")[node.lineno - 1 : last])


def _is_the_solution(text: str, exercise: Exercise) -> bool:
    try:
        return _bare_code(textwrap.dedent(text)).get(exercise.name) == _solutions(exercise.chapter)[exercise.name]
    except (SyntaxError, ValueError, RecursionError):
        return False


@cache
def _solutions(chapter: Chapter) -> dict[str, str]:
    return _bare_code(chapter.solution_text)


def _bare_code(text: str) -> dict[str, str]:
    """Each function and class by name, without its comments, docstrings and layout."""
    tree, kinds = ast.parse(text), (ast.FunctionDef, ast.ClassDef)
    for node in ast.walk(tree):
        if isinstance(node, kinds) and ast.get_docstring(node) is not None:
            del node.body[0]
    return {node.name: ast.dump(node) for node in tree.body if isinstance(node, kinds)}
