"""Check whatever a user points at: workspaces, course notebooks, and any other files and folders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fishbook import folders, paths
from fishbook.engine import catalog, finding, results
from fishbook.engine.exercise import Exercise
from fishbook.engine.load.library import chapter_id_of
from fishbook.engine.load.source import Source
from fishbook.engine.marking import Marker
from fishbook.engine.results import Result, shown
from fishbook.engine.work import Work
from fishbook.workspace import Workspace


@dataclass
class Survey:
    results: list[Result] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what could not be checked
    remarks: list[str] = field(default_factory=list)
    is_course_work: bool = True  # False once a file is checked that is not the kit's

    @property
    def all_passed(self) -> bool:
        return not self.problems and all(result.status == "passed" for result in self.results)

    def to_json(self) -> dict[str, Any]:
        return results.to_json(self.results) | {"problems": self.problems, "remarks": self.remarks}


def survey(targets: Sequence[Path], only: Sequence[str], marker: Marker) -> Survey:
    works, sources = _sort_out(targets, marker)
    offered = catalog.exercises() if sources or not works else [e for _, exercises in works for e in exercises]
    whole_chapters = [exercise for exercise in offered if exercise.chapter.id in only]
    chapter_ids = {exercise.chapter.id for exercise in whole_chapters}
    named = [catalog.find(name, offered) for name in only if name not in chapter_ids]
    wanted = named + whole_chapters or offered
    found = Survey(is_course_work=not sources)
    for work, exercises in works:
        asked = [exercise for exercise in exercises if exercise in wanted]
        found.results += map(work.result, asked)
        found.remarks += work.remarks(asked) + (Workspace(Path(work.files[0].parent)).misnamed() if asked else [])
    for source in sources:
        _add_own_file(found, source, wanted, marker)
    covered = {*whole_chapters, *(result.exercise for result in found.results)}
    if missed := [exercise.id for exercise in named if exercise not in covered]:
        found.problems.append(f"Found no definition for {', '.join(missed)}.")
    elif not found.results:
        where = f"{len(sources)} file{'s' * (len(sources) != 1)}"
        found.problems.append(f"Found nothing to check in {where}: no function or class has the name of an exercise.")
    return found


def _sort_out(targets: Sequence[Path], marker: Marker) -> tuple[list[tuple[Work, list[Exercise]]], list[Source]]:
    """The kit's own files, which should have every exercise of their chapter, and all other files."""
    in_workspaces: dict[Workspace, list[Path]] = defaultdict(list)
    works, sources = [], []
    for path in dict.fromkeys(file for target in targets for file in _files(target.resolve())):
        if path.name in catalog.file_names().values() and (path.parent / paths.MARKER).is_file():
            in_workspaces[Workspace(path.parent)].append(path)
        elif marker.library.source(path).course_chapter_id and (id := chapter_id_of(path, marker.library)):
            works.append((work := Work(marker, [path], [catalog.chapter(id)]), work.exercises))
        else:
            sources.append(marker.library.source(path))
    for workspace, files in in_workspaces.items():
        work = workspace.work(marker)
        works.append((work, [exercise for exercise in work.exercises if workspace.path(exercise.chapter) in files]))
    return works, sources


def _files(target: Path) -> list[Path]:
    if not target.is_dir():
        return [target]
    # In a workspace, only the chapter files are work to check. The others are a learner's scratch files.
    chapter_files = catalog.file_names().values()
    return [p for p in folders.code_files(target) if p.name in chapter_files or not (p.parent / paths.MARKER).is_file()]


def _add_own_file(found: Survey, source: Source, wanted: list[Exercise], marker: Marker) -> None:
    if source.problem:
        found.problems.append(shown(source.path).removesuffix(source.path.name) + source.problem)
    definitions = finding.in_any_file(source)
    for definition, candidates in definitions:
        if any(exercise in wanted for exercise in candidates):
            result = marker.mark_as_fits(candidates, definition)
            if result.exercise in wanted:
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
