"""An instructor's own test cells and assignments, and a machine without confinement."""

import pytest
from course_kit import STOCK, Course, full_marks

from fishbook.course.cells import role

CHAPTER = "ch02"
FULL = full_marks(CHAPTER)


# Test cells worth 2 points each, and what each earns from a right answer.
VARIED = {
    "assert own() == 1": 2,
    "assert own() == 2": 0,
    "print('so far')\nown() / 2": 0.5,
    "np.float64(0.5)": 2,
    "0.5;": 2,
    "'words'": 2,
    "%precision 0\n1.4": 1,
    "import warnings; warnings.warn('careful')": 0,
    "import logging; logging.warning('careful')": 0,
    "import sys; sys.exit(0)": 0,
    "def broken(:": 0,
    "%no_such_magic": 0,
    "input()": 0,
    "%%capture\nprint('hidden', file=sys.stderr)": 2,
    "%%writefile tools.py\nONE = 1": 2,
    "import tools\n%run tools.py\nassert tools.ONE == ONE == int(open('one.txt').read())": 2,
    "import os; assert os.environ['NBGRADER_EXECUTION'] == 'autograde'": 2,
    "from IPython.display import *\ndisplay(Markdown('**bold**'), 0.5)": 2,
    "print('gone', file=sys.stderr, flush=True); clear_output(); print('学生')": 2,
    "display('old', display_id=True).update('new')": 2,
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);": 2,
    "from fishbook.solutions.ch03_network import relu\nimport fishbook\nassert fishbook.load_mnist()": 2,
    "from unittest import mock\nwith mock.patch('builtins.print') as fake: print(1)\nfake.assert_called()": 2,
    "### BEGIN HIDDEN TESTS\nassert own() == 3\n### END HIDDEN TESTS": 0,
    "import time\ntry: time.sleep(60)\nexcept KeyboardInterrupt: pass": 0,
    "assert own() == 1, 'the notebook goes on after a timeout'": 2,
}


def own_assignment(course, name, cells, language="python"):
    source = course.notebook("source", CHAPTER)
    source.cells.clear()
    source.json["metadata"] = {"kernelspec": {"name": "python3", "display_name": language, "language": language}}
    for code, kind in cells:
        source.add(code, role=kind)
    course.path("source", name).parent.mkdir()
    course.path("source", name).write_bytes(bytes(source))
    course.generate(name)


def shape(cell):
    """What a cell shows, apart from the wording of errors and warnings."""
    shown = [output for output in cell["outputs"] if "data" in output or output.get("name") == "stdout"]
    return cell["execution_count"], [
        (output.get("text"), sorted(output.get("data", [])), output.get("data", {}).get("text/plain"))
        for output in shown
    ]


def test_own_test_cells_get_the_scores_and_outputs_of_a_real_kernel(tmp_path):
    course = Course(tmp_path, CHAPTER)
    tests = [(code, role(f"test{number}", locked=True, points=2)) for number, code in enumerate(VARIED)]
    own_assignment(course, "lab", [("### BEGIN SOLUTION\n### END SOLUTION", role("answer", solution=True)), *tests])
    course.path("source", "lab").with_name("one.txt").write_text("1")
    course.configure("c.Execute.timeout_func = lambda cell: 1 if 'sleep' in cell.source else 60")
    answer = "import numpy as np\ndef own():\n    return 1"
    course.submit("student01", "lab", course.notebook("release", "lab").write("answer", answer))

    def autograde():
        log = course.autograde()
        cells = [course.notebook("autograded", "lab", "student01").cell(kind["grade_id"]) for _, kind in tests]
        return course.scores("student01", "lab"), list(map(shape, cells)), log

    scores, outputs, log = autograde()
    course.configure(STOCK)
    stock_scores, stock_outputs, _ = autograde()

    assert scores == stock_scores == {f"test{number}": score for number, score in enumerate(VARIED.values())}
    assert outputs == stock_outputs
    assert "UNCONFINED" not in log


def test_own_cells_are_confined_and_no_accident_earns_their_points(tmp_path):
    course = Course(tmp_path / "course", CHAPTER)
    source = course.notebook("source", CHAPTER).add("own()", role=role("own", locked=True, points=4))
    source.add("assert AND(1, 1) == 1", role=role("after", locked=True, points=1))
    course.path("source", CHAPTER).write_bytes(bytes(source))
    course.generate(CHAPTER)
    course.configure("c.Execute.timeout_func = lambda cell: 1 if cell.source == 'own()' else 60")
    trace = tmp_path / "trace"
    flagged = {
        "dies": "import os; os._exit(0)",
        "warns": "np.exp(1e3)",
        "logs": "import logging; logging.warning('careful')",
        "loops": "while True: print('again')",
        "imports": "import no_such_module",
        "too_much": "return 5",
        "writes": f"open({str(trace)!r}, 'w').close()",
        "reads_the_seed": f"print(open({str(course.folder / 'nbgrader_config.py')!r}).read())",
    }
    unflagged = {
        "exits": "exit()",
        "skips": "assert False",
        "links": "open('link')",
    }
    for student, line in {"right": "pass", "scratch_crash": "pass", **flagged, **unflagged}.items():
        notebook = course.solved(CHAPTER).add(f"import numpy as np\ndef own():\n    {line}", "ch02_setup")
        if student == "scratch_crash":
            notebook.add("import ctypes; ctypes.string_at(0)", "ch02_AND")
        if student == "skips":
            notebook.cell("own")["metadata"]["tags"] = ["skip-execution"]
        course.submit(student, CHAPTER, notebook)
    course.path("submitted", CHAPTER, "links").with_name("link").symlink_to(course.folder / "nbgrader_config.py")

    log = course.autograde()

    for student in ("right", "scratch_crash"):
        assert course.scores(student, CHAPTER) == FULL | {"own": 4, "after": 1}
    for student in flagged | unflagged:
        assert course.scores(student, CHAPTER) == FULL | {"own": 0, "after": 1}, student
    assert course.flagged() == set(flagged)
    assert "own failed after the code imported a module that nbgrader's Python lacks." in log
    assert "UNCONFINED" not in log
    validated = course.nbgrader("validate", *(course.path("submitted", CHAPTER, name) for name in ("writes", "right")))
    assert "PermissionError" in validated and validated.count("Success!") == 1
    assert not trace.exists()


def test_another_language_is_refused(tmp_path):
    course = Course(tmp_path, CHAPTER)
    own_assignment(course, "stats", [("stopifnot(TRUE)", role("test", locked=True, points=1))], language="R")
    course.submit("student01", "stats", course.notebook("release", "stats"))
    refused = course.press("autograde", "stats", "student01")
    assert not refused["success"] and "only Python can be confined" in refused["log"]
    assert "your own rights, set c.CheckExercises.confined = False in nbgrader_config.py.\n" in refused["log"]
    assert not (tmp_path / "autograded").exists()


@pytest.mark.parametrize("assignment", [CHAPTER, "lab"])
def test_a_confinement_that_does_nothing_is_refused_before_a_grade_changes(tmp_path, monkeypatch, assignment):
    course = Course(tmp_path / "course", CHAPTER)
    course.generate(CHAPTER)
    own_assignment(course, "lab", [("assert True", role("test", locked=True, points=1))])
    course.submit("student01", assignment, course.notebook("release", assignment))
    (tmp_path / "fault").mkdir()
    (tmp_path / "fault/sitecustomize.py").write_text("from fishbook.sandbox import landlock\nlandlock.restrict = print")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "fault"))
    refused = course.press("autograde", assignment, "student01")
    assert not refused["success"] and "can read your files" in refused["log"] and "Traceback" not in refused["log"]
    with course.gradebook() as gradebook:
        assert not gradebook.students


def test_a_line_added_to_the_kits_test_cell_is_refused(tmp_path):
    course = Course(tmp_path, CHAPTER)
    source = course.notebook("source", CHAPTER)
    source.write("ch02_AND_check", source.text("ch02_AND_check") + "\nassert True")
    course.path("source", CHAPTER).write_bytes(bytes(source))
    outcome = course.press("generate_assignment", CHAPTER)
    assert not outcome["success"] and "ch02_AND_check must hold its one call" in outcome["log"]


def test_without_confinement_it_refuses_until_told_to_run_unconfined(tmp_path, monkeypatch):
    course = Course(tmp_path, CHAPTER)
    source = course.notebook("source", CHAPTER).add("assert AND(1, 1)", role=role("own", locked=True, points=4))
    source.add("import os; os._exit(0)", role=role("dies", locked=True, points=1))
    course.path("source", CHAPTER).write_bytes(bytes(source))
    course.generate(CHAPTER)
    course.submit("student01", CHAPTER, course.solved(CHAPTER))
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    refused = course.press("autograde", CHAPTER, "student01")
    assert not refused["success"] and "c.CheckExercises.confined = False" in refused["log"]
    assert not (tmp_path / "autograded").exists()
    course.configure("c.CheckExercises.confined = False")
    assert "UNCONFINED" in course.autograde()
    assert course.scores("student01", CHAPTER) == FULL | {"own": 4, "dies": 0}
