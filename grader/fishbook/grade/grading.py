"""Grade a class: whoever has no current result is graded, and then the class's own files are written.

Nobody's result is removed unless the instructor asks, and one that a worse result replaces is kept.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fishbook.basics import language
from fishbook.basics.errors import FishbookError
from fishbook.basics.words import english, listed
from fishbook.grade import assignment, imports, pages, sheets
from fishbook.grade.copies import page as copies
from fishbook.grade.job import Settings, Task
from fishbook.grade.joining import Arrival, join, namesake_flags
from fishbook.grade.kit_version import kit_version
from fishbook.grade.memory import OVERRIDES, earlier_file, recall, save
from fishbook.grade.output import Output, open_output
from fishbook.grade.scores import Scores
from fishbook.grade.summary import Summary, feedback_file, result_file
from fishbook.grade.workers import Failed, Outcome, grade_all
from fishbook.sandbox import TemplateLink
from fishbook.submissions import Student, claims, read_roster
from fishbook.workspace.packs import installed_catalog, take_on

if TYPE_CHECKING:
    from fishbook.grade.records.keeping import Records

INDEX = "index.html"
ZIP_UPLOADS = {"Canvas": "Re-Upload Submissions", "Moodle": "Upload multiple feedback files in a zip"}


class Choices(NamedTuple):
    """What the instructor asked for. None stands for what the output folder remembers."""

    to_grade: str | Path | None  # chapters, or an assignment's file
    name_encoding: str | None
    worksheet: bytes | None
    remove: Sequence[str]
    remove_absent: bool
    language: str | None = None  # or "auto", to forget the one that was chosen
    roster: tuple[str, bytes] | None = None  # the file's name, and what it holds
    feedback_zip: bool = False


class Grading:
    """Making one reads and checks what it needs. Only `run` writes."""

    def __init__(self, source: Path, out: Path, choices: Choices) -> None:
        self._source, self._out = source.resolve(), out
        self._memory = memory = recall(out)
        memory.assignment, notices = assignment.chosen(choices.to_grade, memory.assignment, memory.assignment_file)
        if choices.to_grade:
            memory.assignment_file = str(choices.to_grade.resolve()) if isinstance(choices.to_grade, Path) else None
        self._catalog = catalog = installed_catalog()
        memory.name_encoding = choices.name_encoding or memory.name_encoding
        memory.worksheet = choices.worksheet or memory.worksheet
        memory.roster = choices.roster or memory.roster
        memory.feedback_zip |= choices.feedback_zip
        memory.language = language.known(choices.language) if choices.language else memory.language
        self.roster = read_roster(source, memory.name_encoding, out, memory.known)
        _require_apart(self.roster.students, out.resolve())
        self._arrivals, absent = join(self.roster.students, list(memory.students.values()))
        if wrong := sorted(set(choices.remove) - {student.name for student in absent}):
            wording = "Cannot remove {names}. Give a name from {grades} that is not in {source}."
            raise FishbookError(
                english(wording, names=listed(wrong, 5), grades=str(out / sheets.GRADES), source=str(source))
            )
        self._leaving = [student for student in absent if choices.remove_absent or student.name in choices.remove]
        self._staying = [student for student in absent if not choices.remove_absent and student not in self._leaving]
        self._students = [student for student, _ in self._arrivals] + self._staying
        if choices.worksheet and not any(student.lms for student in self._students):
            raise FishbookError(f"{source} is not a download from Canvas, Moodle or Blackboard: leave out --worksheet.")
        if choices.feedback_zip and not any(student.lms in ZIP_UPLOADS for student in self._students):
            raise FishbookError(f"{source} is not a download from Canvas or Moodle: leave out --feedback-zip.")
        self.imports = imports.plan(self._students, memory.worksheet, memory.assignment.title)
        self.feedback_zips: list[str] = []  # the LMSs that one was written for
        self._records = self._read_records()
        self._by_hand = self._records.graded_by_hand if self._records else []
        if self._by_hand:
            self.imports = imports.plan(self._students + self._by_hand, memory.worksheet, memory.assignment.title)
        chapters = take_on(memory.assignment.points, catalog)
        self.summary = Summary(self.roster, chapters, catalog, memory.assignment.title)
        self.summary.notices += notices
        self.summary.notices += namesake_flags(self.roster.students, list(memory.students.values()))

    def _read_records(self) -> "Records | None":
        memory = self._memory
        if not (memory.roster or memory.assignment.due or memory.records or (self._out / OVERRIDES).exists()):
            return None
        from fishbook.grade.records.keeping import Records

        return Records(self._out, memory, self._students, self.imports)

    def run(self, *, jobs: int, seed: int | None, template: TemplateLink | None, advance: Callable[[], object]) -> None:
        """`advance` is called once for each student of the source. With no `template`, their code is unconfined."""
        memory, summary = self._memory, self.summary
        with open_output(self._out) as output:
            named = [old for _, old in self._arrivals if old] + [new for new, _ in self._arrivals] + self._leaving
            class_files = [INDEX, sheets.GRADES, *(planned.file for planned in self.imports if planned.places.rows)]
            class_files += map(feedback_file, self._by_hand)
            if memory.feedback_zip:
                class_files += [sheets.feedback_zip(planned.lms) for planned in self.imports]
            class_files.append(copies.PAGE)
            output.require_own(sorted({*class_files, *(name for student in named for name in _files(student))}))
            settings = self._settings(output.seed(seed), confined=template is not None)
            # Until their files have moved, a renamed student is saved under both names.
            save(output, memory, [*memory.students.values(), *self._students])
            for arrival in self._arrivals:
                self._move(arrival, output)
            if self._records:
                self._records.begin(output, self.roster.layout)

            tasks = [self._task(student, output) for student, _ in self._arrivals]
            with closing(grade_all(tasks, settings, jobs, template)) as finished:
                for student, outcome in finished:
                    self._keep(student, outcome, output)
                    advance()
            for student in self._staying:
                self._add_as_before(student, output)
            for student in self._leaving:
                self._remove(student, output)
            save(output, memory, self._students)
            summary.absent = [student.name for student in self._staying]
            summary.removed = [student.name for student in self._leaving]
            if self._records:
                self._records.finish(output, summary, settings.language)
            self._publish(output)

    def _settings(self, seed: int, confined: bool) -> Settings:
        packs = [str(pack.folder) for pack in self._catalog.packs]
        private = [self._source, self._out.resolve()]
        kit = kit_version(self._catalog, private)
        instructors = language.wanted_in(Path())
        points, title = self._memory.assignment.points, self._memory.assignment.title
        is_from_file = bool(self._memory.assignment_file)
        return Settings(packs, points, seed, confined, list(map(str, private)), kit, instructors, title, is_from_file)

    def _language_for(self, student: Student) -> str | None:
        """What the instructor has chosen for this student's feedback. It comes before what their files say."""
        return (self._records and self._records.language_for(student)) or self._memory.chosen_language

    def _move(self, arrival: Arrival, output: Output) -> None:
        """Give a student's files their new name."""
        new, old = arrival
        if old is None or old.slug == new.slug:
            return
        memory, moved = self._memory, {}
        for name, scores in memory.earlier[old.slug].items():
            moved[earlier_file(new.slug, scores)] = scores
            _copy(_pair(name), _pair(earlier_file(new.slug, scores)), output)
        _copy(_files(old), _files(new), output)
        self._remove(old, output)
        memory.earlier[new.slug] = moved
        if old.slug in memory.scores:
            memory.scores[new.slug] = memory.scores[old.slug]
        if old.slug in memory.published:
            memory.published[new.slug] = memory.published[old.slug]

    def _remove(self, student: Student, output: Output) -> None:
        earlier = [file for name in self._memory.earlier[student.slug] for file in _pair(name)]
        output.remove([*_files(student), *earlier])

    def _task(self, student: Student, output: Output) -> Task:
        earlier, graded_as = dict(self._memory.earlier[student.slug]), output.graded_as(_files(student))
        if last := self._memory.scores.get(student.slug):
            if self._has_accepted_fall(student):
                graded_as = None  # the result and the page must lose their flag
            earlier[earlier_file(student.slug, last)] = last
        return Task(student, graded_as, earlier, self._language_for(student))

    def _has_accepted_fall(self, student: Student) -> bool:
        fell_from = self._memory.scores[student.slug].fell_from
        return fell_from is not None and fell_from not in self._memory.earlier[student.slug]

    def _keep(self, student: Student, outcome: Outcome, output: Output) -> None:
        record_file, page_file = _files(student)
        if isinstance(outcome, Failed):
            self._add_as_before(student, output, outcome.error)
        elif outcome is None:
            self.summary.unchanged += 1
            self.summary.add(student, json.loads(output.read(record_file)))
        else:
            record, last = json.loads(outcome.result), self._memory.scores.get(student.slug)
            if last and self._is_worth_keeping(last, Scores.of(record)):
                _copy(_files(student), _pair(earlier_file(student.slug, last)), output)
            if last and last.work != record["work"] and self._is_known_only_by_name():
                self.summary.notices.append(
                    f"This work replaced the earlier work of {student.name}, whose name it has. If it is someone "
                    "else's, give each of the two a folder with their own name, and grade both again."
                )
            output.attach(result_file(student), outcome.traits)
            output.write(page_file, outcome.feedback, outcome.fingerprint)
            output.write(record_file, outcome.result, outcome.fingerprint)
            self.summary.add(student, record)

    def _is_known_only_by_name(self) -> bool:
        """A lone student may be named after a zip or a folder, and the next `late.zip` may be someone else's."""
        return len(self._arrivals) == 1 and not self.roster.students[0].lms

    def _is_worth_keeping(self, last: Scores, now: Scores) -> bool:
        """A lone student's rise is kept too, since the work may be someone else's."""
        return bool(now.lost_since(last)) or (len(self._arrivals) == 1 and now.earned != last.earned)

    def _add_as_before(self, student: Student, output: Output, error: str | None = None) -> None:
        """`error` is what the grader itself met, if it has just failed on this student."""
        if student.slug not in self._memory.scores:
            self.summary.add_failure(student, error)
            return
        record = json.loads(output.read(_files(student)[0]))
        if self._has_accepted_fall(student):
            del record["flags"][0]
        if self._language_for(student) not in (None, record.get("language", language.ENGLISH)):
            self.summary.in_another_language.append(student.name)
        self.summary.add(student, record, error)

    def _publish(self, output: Output) -> None:
        """grades.csv comes last: until it is replaced, it shows the next run what has changed."""
        summary, memory = self.summary, self._memory
        summary.is_by_chapters = not memory.assignment_file
        summary.finish({slug: scores.points for slug, scores in memory.scores.items()} | memory.published)
        imports.report(self.imports, summary)
        self.imports = [planned for planned in self.imports if planned.places.rows]
        for planned in self.imports:
            output.write(planned.file, imports.text(planned, summary))
        stale = set(map(sheets.import_file, claims.ID_COLUMNS)) - {planned.file for planned in self.imports}
        if memory.feedback_zip:
            from fishbook.grade.feedback_zips import write_zips

            self.feedback_zips = write_zips(self.imports, summary, output)
        stale |= {sheets.feedback_zip(lms) for lms in ZIP_UPLOADS if lms not in self.feedback_zips}
        output.remove([name for name in stale if output.is_own(name)])
        copies.publish(summary, output)
        output.write(INDEX, pages.index(summary, self.imports))
        output.write(sheets.GRADES, sheets.grades(summary))


def _files(student: Student) -> tuple[str, str]:
    return result_file(student), feedback_file(student)


def _pair(earlier_result: str) -> tuple[str, str]:
    return earlier_result, earlier_result.removesuffix(".json") + ".html"


def _copy(names: Sequence[str], new_names: Sequence[str], output: Output) -> None:
    for name, new_name in zip(names, new_names, strict=True):
        output.copy(name, new_name)


def _require_apart(students: Sequence[Student], out: Path) -> None:
    for student in students:
        for location in student.locations:
            path = student.source.joinpath(*location.keys)
            if (location.keys and out == path.parent) or out.is_relative_to(path):
                raise FishbookError(f"{out} holds students' work. Give --out a folder of its own.")
