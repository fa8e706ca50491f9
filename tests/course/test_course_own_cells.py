"""An instructor's own test cells and assignments, and a machine without confinement."""

from course_kit import Course, full_marks

from fishbook.course.cells import new_cell, role

CHAPTER = "ch02"
FULL = full_marks(CHAPTER)


def test_own_test_cells_run_in_a_kernel_and_the_log_says_so(tmp_path):
    course = Course(tmp_path, CHAPTER)
    source = course.notebook("source", CHAPTER).add("assert own() == 1", role=role("own", locked=True, points=4))
    course.path("source", CHAPTER).write_bytes(bytes(source))
    source.cells[:] = [new_cell("code", "assert True", role("plain", locked=True, points=1)) | {"id": "plain"}]
    course.path("source", "essay").parent.mkdir()
    course.path("source", "essay").write_bytes(bytes(source))
    course.generate("*")
    answers = {"right": "return 1", "dies": "import os; os._exit(1)", "warns": "np.exp(1e3); return 1"}
    for student, line in answers.items():
        course.submit(student, CHAPTER, course.solved(CHAPTER).add(f"def own():\n    {line}", "ch02_setup"))
    course.submit("right", "essay", course.notebook("release", "essay"))

    log = course.autograde()

    assert log.count("UNCONFINED") == 4
    assert course.scores("right", CHAPTER) == FULL | {"own": 4}
    assert course.scores("right", "essay") == {"plain": 1}
    assert course.scores("dies", CHAPTER) == course.scores("warns", CHAPTER) == FULL | {"own": 0}
    assert course.flagged() == {"dies", "warns"}


def test_a_line_added_to_the_kits_test_cell_is_refused(tmp_path):
    course = Course(tmp_path, CHAPTER)
    source = course.notebook("source", CHAPTER)
    source.write("ch02_AND_check", source.text("ch02_AND_check") + "\nassert True")
    course.path("source", CHAPTER).write_bytes(bytes(source))
    outcome = course.press("generate_assignment", CHAPTER)
    assert not outcome["success"] and "ch02_AND_check must hold its one call" in outcome["log"]


def test_without_confinement_it_refuses_until_told_to_run_unconfined(tmp_path, monkeypatch):
    course = Course(tmp_path, CHAPTER)
    course.generate(CHAPTER)
    course.submit("student01", CHAPTER, course.solved(CHAPTER))
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    refused = course.press("autograde", CHAPTER, "student01")
    assert not refused["success"] and "c.CheckExercises.confined = False" in refused["log"]
    assert not (tmp_path / "autograded").exists()
    course.configure("c.CheckExercises.confined = False")
    assert "UNCONFINED" in course.autograde()
    assert course.scores("student01", CHAPTER) == FULL
