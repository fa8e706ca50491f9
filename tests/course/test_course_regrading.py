"""Grading again: after a resubmission, a cleared flag, a changed assignment, or an upgrade of the kit."""

import os
import zipfile
from pathlib import Path

from course_kit import Course, api, full_marks

from fishbook.course.cells import role

CHAPTER = "ch02"
FULL = full_marks(CHAPTER)
# Written and graded by fishbook 0.1.0. The notebook has a question, "why", worth 2 points.
#   marked    solved, with a <script> in the answer to "why", which was given 1.5 points and a comment
#   cleared   a cut-off notebook, whose flag was then cleared
#   renamed   an untouched "Copy of ch02.ipynb", and the copy named ch02.ipynb that 0.1.0 put beside it
OLD_COURSE = Path(__file__).with_name("course_0.1.0.zip")


def clear_flags(course):
    with course.gradebook() as gradebook:
        for notebook in gradebook.db.query(api.SubmittedNotebook):
            notebook.flagged = False
        gradebook.db.commit()


def test_new_work_is_graded_again_and_a_cleared_flag_returns_only_for_new_work(tmp_path):
    course = Course(tmp_path, CHAPTER)
    course.generate(CHAPTER)
    course.submit("renamed", CHAPTER, course.notebook("release", CHAPTER), "Copy of ch02.ipynb")
    for student in ("same", "broken_again", "mended"):
        course.submit(student, CHAPTER, b"{")
    course.autograde()
    assert course.flagged() == {"same", "broken_again", "mended", "renamed"}  # the last is blank

    course.submit("renamed", CHAPTER, course.solved(CHAPTER), "Copy of ch02.ipynb")
    course.submit("mended", CHAPTER, course.solved(CHAPTER))
    assert course.press("autograde", CHAPTER, "*", False)["success"]  # without --force
    assert course.scores("renamed", CHAPTER) == course.scores("mended", CHAPTER) == FULL
    assert course.flagged() == {"same", "broken_again"}

    clear_flags(course)
    course.submit("broken_again", CHAPTER, b"[")
    for _ in range(2):
        assert "FLAGGED same" not in course.autograde()
        assert course.flagged() == {"broken_again"}


def test_a_course_of_version_0_1_0_keeps_its_grades_through_every_change(tmp_path):
    with zipfile.ZipFile(OLD_COURSE) as archive:
        archive.extractall(tmp_path)
    config = tmp_path / "nbgrader_config.py"
    settings = config.read_bytes()
    course = Course(tmp_path, CHAPTER)
    config.chmod(0o644)

    assert course.press("generate_feedback", CHAPTER, "marked")["success"]
    feedback = (tmp_path / "feedback/marked/ch02/ch02.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert" in feedback and "<script>alert" not in feedback
    assert config.read_bytes() == settings and (os.name != "posix" or config.stat().st_mode & 0o777 == 0o600)

    source = course.notebook("source", CHAPTER).delete("ch02_OR_check")
    source.add("ONE = 1", "ch02_AND_check", role=role("given", locked=True))
    source.add("assert AND(1, 1) == ONE", "given", role=role("own", locked=True, points=3))
    source.add("Because.", kind="markdown", role=role("how", solution=True, points=1))
    course.path("source", CHAPTER).write_bytes(bytes(source))
    course.generate(CHAPTER)
    course.submit("renamed", CHAPTER, course.solved(CHAPTER), "Copy of ch02.ipynb")
    course.autograde()
    kept = {name: points for name, points in FULL.items() if name != "ch02_OR_check"}
    assert course.scores("marked", CHAPTER) == kept | {"own": 3, "why": 1.5, "how": 0}
    assert course.scores("renamed", CHAPTER).items() >= (kept | {"own": 3}).items()
    with course.gradebook() as gradebook:
        assert gradebook.find_comment("why", CHAPTER, CHAPTER, "marked").comment == "Nearly."
    assert not course.flagged()

    released = course.path("release", CHAPTER).read_bytes()
    faults = {
        "would be lost": {"ch02.ipynb": course.notebook("source", CHAPTER).delete("why")},
        "Duplicate": {"ch02.ipynb": course.notebook("source", CHAPTER).add("1", role=role("own", points=1))},
        "no notebook can be added": {"ch02.ipynb": source, "more.ipynb": source},
    }
    for words, files in faults.items():
        for name, notebook in files.items():
            course.path("source", CHAPTER).with_name(name).write_bytes(bytes(notebook))
        log = course.press("generate_assignment", CHAPTER)["log"]
        assert words in log and "nothing was changed" in log and "Traceback" not in log
        assert course.path("release", CHAPTER).read_bytes() == released
    assert course.scores("marked", CHAPTER)["why"] == 1.5
