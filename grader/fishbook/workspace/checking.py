"""Check whatever a user points at: workspaces, course notebooks, and any other files and folders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fishbook.authoring import Exercise
from fishbook.basics import paths
from fishbook.basics.paths import shown
from fishbook.engine import catalog, finding, results
from fishbook.engine.checker import Checker
from fishbook.engine.load.files import chapter_id_of
from fishbook.engine.load.source import Source
from fishbook.engine.results import Result
from fishbook.engine.work import Work
from fishbook.workspace import folders
from fishbook.workspace.folder import Workspace


@dataclass
class Findings:
    results: list[Result] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what could not be checked
    remarks: list[str] = field(default_factory=list)
    is_course_work: bool = True  # False once a file is checked that is not the kit's

    @property
    def all_passed(self) -> bool:
        return not self.problems and all(result.status == "passed" for result in self.results)

    def to_json(self) -> dict[str, Any]:
        return results.to_json(self.results) | {"problems": self.problems, "remarks": self.remarks}


def survey(targets: Sequence[Path], only: Sequence[str], checker: Checker) -> Findings:
    works, sources = _sort_out(targets, checker)
    offered = catalog.exercises() if sources or not works else [e for _, exercises in works for e in exercises]
    whole_chapters = [exercise for exercise in offered if exercise.chapter.id in only]
    chapter_ids = {exercise.chapter.id for exercise in whole_chapters}
    named = [catalog.find(name, offered) for name in only if name not in chapter_ids]
    wanted = named + whole_chapters or offered
    found = Findings(is_course_work=not sources)
    for work, exercises in works:
        asked = [exercise for exercise in exercises if exercise in wanted]
        found.results += map(work.result, asked)
        found.remarks += work.remarks(asked) + (Workspace(Path(work.paths[0].parent)).misnamed() if asked else [])
    for source in sources:
        _add_own_file(found, source, wanted, checker)
    covered = {*whole_chapters, *(result.item for result in found.results)}
    if missed := [exercise.id for exercise in named if exercise not in covered]:
        found.problems.append(f"Found no definition for {', '.join(missed)}.")
    elif not found.results:
        where = f"{len(sources)} file{'s' * (len(sources) != 1)}"
        found.problems.append(f"Found nothing to check in {where}: no function or class has the name of an exercise.")
    return found


def _sort_out(targets: Sequence[Path], checker: Checker) -> tuple[list[tuple[Work, list[Exercise]]], list[Source]]:
    """The kit's own files, which should have every exercise of their chapter, and all other files."""
    in_workspaces: dict[Workspace, list[Path]] = defaultdict(list)
    works, sources = [], []
    for path in dict.fromkeys(file for target in targets for file in _files(target.resolve())):
        if path.name in catalog.file_names().values() and (path.parent / paths.WORKSPACE_FILE).is_file():
            in_workspaces[Workspace(path.parent)].append(path)
        elif checker.code_files.source(path).course_chapter_id and (id := chapter_id_of(path, checker.code_files)):
            works.append((work := Work(checker, [path], [catalog.chapter(id)]), work.items))
        else:
            sources.append(checker.code_files.source(path))
    for workspace, files in in_workspaces.items():
        work = workspace.work(checker)
        works.append((work, [exercise for exercise in work.items if workspace.path(exercise.chapter) in files]))
    return works, sources


def _files(target: Path) -> list[Path]:
    if not target.is_dir():
        return [target]
    # In a workspace, only the chapter files are work to check. The others are a learner's scratch files.
    chapter_files = catalog.file_names().values()
    return [
        p for p in folders.code_in(target) if p.name in chapter_files or not (p.parent / paths.WORKSPACE_FILE).is_file()
    ]


def _add_own_file(found: Findings, source: Source, wanted: list[Exercise], checker: Checker) -> None:
    if source.problem:
        found.problems.append(shown(source.path).removesuffix(source.path.name) + source.problem)
    definitions = finding.in_any_file(source)
    for definition, candidates in definitions:
        if any(exercise in wanted for exercise in candidates):
            result = checker.check_as_fits(candidates, definition)
            if result.item in wanted:
                found.results.append(result)
    defined = {exercise.name for _, candidates in definitions for exercise in candidates}
    for exercise, definition in finding.near_misses(source, [e for e in wanted if e.name not in defined]):
        found.remarks.append(f"{shown(source.path)} defines {definition.name}. Did you mean {exercise.name}?")
    for definition in finding.overwritten(source):
        if catalog.called(definition.name, definition.is_class, wanted):
            where = source.quote(definition.statement.filename, definition.statement.node.lineno).partition(":  ")[0]
            found.remarks.append(f"{definition.name} in {where} is not checked, because a later one replaces it.")
    if not definitions:
        found.remarks += finding.stray_errors(source, [])[:1]
