"""Grade a class: whoever has no current result is graded, and then the class's own files are written."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

from fishbook.classroom import pages, sheets
from fishbook.classroom.intake import Roster, Student
from fishbook.classroom.job import Graded, Settings, Task, grade_student, kit_version
from fishbook.classroom.output import Output, open_output
from fishbook.classroom.summary import Summary, feedback_file
from fishbook.classroom.workers import in_parallel
from fishbook.engine.exercise import Chapter
from fishbook.errors import FishbookError

INDEX = "index.html"


def grade_class(
    roster: Roster,
    out: Path,
    chapters: Sequence[Chapter],
    *,
    jobs: int,
    seed: int | None = None,
    confined: bool = True,
    advance: Callable[[], object] = lambda: None,
) -> Summary:
    """`advance` is called once for each student."""
    _require_apart(roster, out.resolve())
    summary = Summary(roster, chapters)
    with open_output(out) as output:
        class_files = [INDEX, sheets.GRADES, *sheets.import_file(roster)]
        wanted = {*class_files, *(name for student in roster.students for name in _files(student))}
        left_over = [name for name in output.names() if name not in wanted]
        output.require_own([*sorted(wanted), *left_over])

        private = (roster.students[0].source, out.resolve())
        settings = Settings(
            tuple(chapter.id for chapter in chapters), output.seed(seed), confined, private, kit_version()
        )
        # The class's files go first and come last, so they are there only if they agree with every result.
        output.remove([*class_files, *left_over])
        summary.removed = sum(name.startswith("results/") for name in left_over)
        tasks = [Task(student, settings, output.graded_as(_files(student))) for student in roster.students]
        with closing(in_parallel(grade_student, tasks, jobs)) as finished:
            for task, future in finished:
                _keep(task.student, future, output, summary)
                advance()

        summary.sort()
        for name in sheets.import_file(roster):
            output.write(name, sheets.for_import(summary))
        output.write(sheets.GRADES, sheets.grades(summary))
        output.write(INDEX, pages.index(summary))
    return summary


def _files(student: Student) -> tuple[str, str]:
    return f"results/{student.slug}.json", feedback_file(student)


def _keep(student: Student, future: Future[Graded | None], output: Output, summary: Summary) -> None:
    result_file, page_file = _files(student)
    try:
        graded = future.result()
    except FishbookError:
        raise  # the kit or the machine is at fault, so no one else would fare better
    except Exception as error:
        output.remove(_files(student))
        summary.add_failure(student, f"Not graded: the grader itself failed ({type(error).__name__}: {error}).")
        return
    if graded:
        output.remove(_files(student))
        output.write(page_file, graded.feedback, graded.fingerprint)
        output.write(result_file, graded.result, graded.fingerprint)
    summary.unchanged += graded is None
    summary.add(student, json.loads((output.folder / result_file).read_bytes()))


def _require_apart(roster: Roster, out: Path) -> None:
    for student in roster.students:
        for place in student.places:
            path = student.source.joinpath(*place.keys)
            if out == path.parent or out.is_relative_to(path):
                raise FishbookError(f"{out} holds students' work. Give --out a folder of its own.")
