"""Cut a chapter's source notebook from its solution. nbgrader takes the answers out when it makes the release."""

import ast
import re
import textwrap
from typing import Any, NamedTuple

from fishbook.authoring import Chapter, EndToEnd, Exercise, Item
from fishbook.basics import language
from fishbook.basics.words import say
from fishbook.course import calls
from fishbook.course.cells import Json, new_cell, new_notebook, role
from fishbook.course.prose import as_typed, markdown
from fishbook.report import NOTHING_TO_WRITE
from fishbook.workspace import cutting, handouts, stubs
from fishbook.workspace.assignments import Assignment, when_due
from fishbook.workspace.docstrings import translated_paragraphs, translated_source

HOW_TO_WORK = say(
    "Run the first code cell. Then, for each exercise, put your code in place of `raise NotImplementedError()`, "
    "run that cell, and run the check below it. A check tests the code that you ran last. "
    "Whatever this notebook needs from earlier chapters is given. You may add cells of your own. "
    "Before you hand in, restart the kernel, run all cells and save."
)
DETAILS_ABOVE = say("The text above this cell has the details.")


class Heading(NamedTuple):
    name: str  # of the assignment's folder
    assignment: Assignment


def blank() -> str:
    """What stands in the place of an answer."""
    # Translators: a comment in a notebook, where the student's code goes.
    comment = say("YOUR CODE HERE")
    return f"# {' '.join(str(comment).split())}\nraise NotImplementedError()"


def source_notebook(chapter: Chapter, heading: Heading | None = None, pack_call: str | None = None) -> Json:
    """In the current language, with the items that the chapter has at present. `pack_call` brings its pack."""
    text = cutting.cut(stubs.with_plain_imports(chapter.solution_text, chapter, neighbours=[]), chapter)
    (docstring, _), *statements = cutting.statements(text)
    title, *introduction = translated_paragraphs(ast.get_docstring(ast.Module([docstring], [])) or chapter.id)
    # Translators: in bold, at the start of a notebook's instructions.
    lead = say("How to work.")
    opening = [f"# {title}", *map(markdown, introduction), f"**{markdown(lead)}** {markdown(HOW_TO_WORK)}"]
    exercises = {exercise.name: exercise for exercise in chapter.exercises}
    definitions = (i for i, (node, _) in enumerate(statements) if isinstance(node, ast.FunctionDef | ast.ClassDef))
    first = next(definitions, len(statements))
    setup = [_code("".join(code for _, code in statements[:first])), "import fishbook.notebook"]
    if pack_call:  # first, since the chapter may import from its pack
        setup = [f"{setup[1]}\n\n{pack_call}", setup[0]]
    if heading:
        setup.append(handouts.assignment_call(heading.name, {item.id: item.points for item in chapter.items}))
        opening[:1] = _opening(heading.assignment, title)
    cells = [
        new_cell("markdown", "\n\n".join(opening)),
        new_cell("code", "\n\n".join(filter(None, setup)), role(f"{chapter.id}_setup", locked=True)),
    ]
    for number, (node, code) in enumerate(statements[first:], start=1):
        name = getattr(node, "name", str(number))
        if name in exercises:
            cells += _exercise_cells(exercises[name], node, code)
        else:
            given = role(f"{chapter.id}_given_{name}", locked=True)
            cells.append(new_cell("code", _code(code), given))
    for item in chapter.items:
        if isinstance(item, EndToEnd):
            aims = "\n".join(f"- {markdown(check.sentence)}" for check in item.checks)
            about = [f"## `{item.id}`", markdown(NOTHING_TO_WRITE), aims, *_section(item)]
            cells += [new_cell("markdown", "\n\n".join(about)), _test_cell(item)]
    return new_notebook(cells, chapter, language.current())


def _opening(assignment: Assignment, chapters_title: str) -> list[str]:
    lines = [f"# {as_typed(assignment.title)}"] if assignment.title else []
    lines.append(f"#{'#' * len(lines)} {chapters_title}")
    return [*lines, *map(markdown, when_due(assignment))]


def _code(text: str) -> str:
    return translated_source(stubs.FORMULA.sub("", text)).strip()


def _exercise_cells(exercise: Exercise, node: Any, code: str) -> list[Json]:
    """The docstring's text moves up into Markdown. Its first sentence and its examples stay with the code."""
    paragraphs = (ast.get_docstring(node) or "").split("\n\n")
    examples = [paragraph for paragraph in paragraphs if paragraph.startswith(">>>")]
    summary, *details = [paragraph for paragraph in paragraphs if paragraph not in examples]
    formulas = [f"$${formula}$$" for formula in stubs.FORMULA.findall(code)]
    first, *others = map(markdown, translated_paragraphs("\n\n".join([summary, *details])) or [""])
    text = [f"## `{exercise.name}`", first, *formulas, *others, *_section(exercise)]
    if details:
        kept = "\n\n".join([summary, DETAILS_ABOVE.wording, *examples])  # it is translated with the rest of the cell
        short = textwrap.indent(f'"""{kept}\n"""', "    ").lstrip()
        code = re.sub(r'(?s)""".*?"""', lambda _: short, code, count=1)
    return [
        new_cell("markdown", "\n\n".join(text)),
        new_cell("code", _code(code), role(cell_name(exercise), solution=True)),
        _test_cell(exercise),
    ]


def _section(item: Item) -> list[str]:
    return [markdown(item.section.sentence)] if item.section else []


def _test_cell(item: Item) -> Json:
    test = role(f"{cell_name(item)}_check", locked=True, points=item.points)
    return new_cell("code", calls.call(item), test)


def cell_name(item: Item) -> str:
    return f"{item.chapter.id}_{item.name}"  # nbgrader allows no dot
