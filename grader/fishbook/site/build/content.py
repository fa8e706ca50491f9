"""All that the page shows before Python has loaded, in the current language."""

import ast
import textwrap
from collections.abc import Iterator

from fishbook import report
from fishbook.authoring import Chapter, EndToEnd, Exercise, Item, Words, listed, say
from fishbook.basics import paths
from fishbook.report import hints, typesetting
from fishbook.site import blocks, parts, words_of_training
from fishbook.site.blocks import Json
from fishbook.site.build import runs
from fishbook.site.words import WORDS
from fishbook.site.worker.uploads import MAX_CHOSEN
from fishbook.site.worker.verdicts import HOW_TO_BEGIN
from fishbook.workspace import cutting, paragraphs, stubs
from fishbook.workspace.assignments import when_due
from fishbook.workspace.docstrings import translated
from fishbook.workspace.folder import Workspace


def stubs_of(workspace: Workspace) -> dict[str, dict[str, str]]:
    """Each file's parts."""
    return {c.file_name: parts.stub_parts(c, workspace.stub_text(c)) for c in workspace.chapters}


def content_of(workspace: Workspace) -> Json:
    """Its formulas are still LaTeX. web/src/content.ts describes the rest."""
    assignments = [workspace.assignment(name) for name in workspace.settings.assignments]
    every_stub = stubs_of(workspace)
    return {
        "tag": typesetting.language_tag(),
        "typeRules": typesetting.type_rules(),
        "title": next((one.title for one in assignments if one.title), ""),
        "due": [str(words) for one in assignments for words in when_due(one)],
        "words": {name: str(words) for name, words in (WORDS | words_of_training.WORDS).items()},
        "labels": {status: str(label) for status, (label, _) in report.HEADINGS.items()},
        "howToBegin": blocks.paragraph(HOW_TO_BEGIN, "soft"),
        "welcome": [blocks.paragraph(words) for words in _welcome(workspace)],
        "allPass": report.all_pass().text,
        "mostUploaded": MAX_CHOSEN,
        "chapters": [_chapter(chapter, every_stub[chapter.file_name]) for chapter in workspace.chapters],
    }


def _welcome(workspace: Workspace) -> Iterator[Words]:
    if any(chapter.pack.folder == paths.BOOK for chapter in workspace.chapters):
        yield say("These are unofficial exercises for readers of Deep Learning from Scratch. Each names its section.")
    yield say("Write your answer in Python, and press Check. If it is wrong, you are told where, and why.")
    if any((run := runs.content_of(chapter)) and run["answers"] for chapter in workspace.chapters):
        yield say("Later, you train a network of your own, and it reads the digits that you draw.")
    yield say("Your work is kept in this browser, and nowhere else. Download it from the menu now and then.")


def _chapter(chapter: Chapter, stubs: dict[str, str]) -> Json:
    _title, *about = _paragraphs_of(ast.parse(chapter.solution_text)) or [""]
    return {
        "id": chapter.id,
        "number": chapter.number if chapter.pack.folder == paths.BOOK else None,
        "title": str(chapter.title),
        "about": list(_shown(about)),
        "stubs": {id: stub for id, stub in stubs.items() if id != parts.ENDING},
        "items": [_item(item) for item in chapter.items],
        "run": runs.content_of(chapter),
    }


def _item(item: Item) -> Json:
    found = {
        "id": item.id,
        "name": item.name,
        "section": str(item.section.long_label) if item.section else "",
        "isExtra": item.is_optional,
        "isEndToEnd": isinstance(item, EndToEnd),
        "lacks": [blocks.paragraph(words, "note") for words in _why_not_here(item)] if item.needs else None,
        "hints": [_hint(item, step) for step in range(1, len(item.hints.hints) + 1)],
    }
    return found | {"about": list(_exercise(item) if isinstance(item, Exercise) else _end_to_end(item))}


def _why_not_here(item: Item) -> Iterator[Words]:
    wording = (
        "This exercise needs {packages}, which a browser does not have. It does not count in your progress here. "
        "To do it, download your work, and go on with fishbook installed on your computer."
    )
    yield say(wording, packages=listed(item.needs))
    if item.assignments and item.points:
        yield say("Your assignment gives points for it all the same: {points:g}.", points=item.points)


def _exercise(exercise: Exercise) -> Iterator[Json]:
    about = _paragraphs_of(exercise.definition)
    yield from _shown(about[:1])
    for node, code in cutting.statements(exercise.chapter.solution_text):
        if getattr(node, "name", None) == exercise.name:
            yield from ({"kind": "formula", "latex": latex} for latex in stubs.FORMULA.findall(code))
    yield from _shown(about[1:])
    for method in exercise.definition.body if isinstance(exercise.definition, ast.ClassDef) else ():
        if isinstance(method, ast.FunctionDef) and (about := _paragraphs_of(method)):
            names = ", ".join(argument.arg for argument in method.args.args if argument.arg != "self")
            yield {"kind": "heading", "text": f"{method.name}({names})"}
            yield from _shown(about)


def _end_to_end(item: Item) -> Iterator[Json]:
    yield blocks.paragraph(report.NOTHING_TO_WRITE)
    yield from (blocks.paragraph(say("Should hold: {check}", check=check.sentence)) for check in item.checks)


def _paragraphs_of(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> list[str]:
    return paragraphs.split(ast.get_docstring(node) or "")


def _shown(docstring: list[str]) -> Iterator[Json]:
    for part in (part for paragraph in docstring for part in paragraphs.parts_of(paragraph)):
        lines = part.laid_out(translated, None)
        if isinstance(part, paragraphs.Prose):
            yield blocks.paragraph(lines[0], "item" if part.mark else "plain")
        elif isinstance(part, paragraphs.Table) and _is_grid(rows := part.cells()):
            yield {"kind": "table", "rows": [[_cell(cell) for cell in row] for row in _one_pair_each(rows)]}
        else:
            yield blocks.code([textwrap.dedent("\n".join(lines))], is_python=True)


def _is_grid(rows: list[list[paragraphs.Cell]]) -> bool:
    """Then its cells can wrap. A formula or a diagram must keep its spaces."""
    return len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows)


def _one_pair_each(rows: list[list[paragraphs.Cell]]) -> list[list[paragraphs.Cell]]:
    """A docstring saves lines with two names and their shapes in a row. A page has lines to spare, but is narrow."""
    if all(len(row) == 4 and row[1].text.startswith("(") and row[3].text.startswith("(") for row in rows):
        return [pair for row in rows for pair in (row[:2], row[2:])]
    return rows


def _cell(cell: paragraphs.Cell) -> list[str]:
    return blocks.prose(translated(cell.text)) if cell.is_prose else ["", cell.text]


def _hint(item: Item, step: int) -> Json:
    hint = hints.hint(item, step)
    inside = [blocks.paragraph(hint.words)]
    if hint.code:
        inside.append(blocks.code(hint.code, is_python=True))
    inside += [blocks.paragraph(remark, "soft") for remark in hint.remarks]
    return {"title": str(hint.title), "blocks": inside}
