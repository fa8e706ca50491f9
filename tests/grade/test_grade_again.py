"""Stopping, going on and grading again, with nothing lost and nothing stale."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from grade_runs import FULL, ONE_GATE, RIGHT, arguments, contents, grade, points, rows, wait_until, with_xor, write
from kit import ROOT
from sent_in import posix_only

from fishbook.basics.errors import FishbookError
from fishbook.grade.output import open_output

WRONG = with_xor("return np.random.rand()")


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_only_what_changed_is_graded_again(tmp_path, kit):
    source, out = write(tmp_path / "class", {f"student0{n}.py": WRONG for n in (1, 2, 3)}), tmp_path / "out"

    def again(*options):
        return grade(source, out, "--jobs", 1, *options, env=kit)

    assert "3 graded, 0 unchanged" in again()
    first = contents(out)
    assert "0 graded, 3 unchanged" in again()
    assert contents(out) == first

    write(source, {"student01.py": RIGHT})
    (source / "student03.py").unlink()
    write(out, {"results/notes.json": "mine"})
    printed = again()
    assert "1 graded, 1 unchanged" in printed and "Kept the results of 1 student " in printed
    assert points(out) == {"student01": FULL, "student02": FULL - ONE_GATE, "student03": FULL - ONE_GATE}
    assert "Removed the results of 1 student: student03." in again("--remove-absent")
    assert points(out) == {"student01": FULL, "student02": FULL - ONE_GATE}
    assert contents(out).keys() ^ first.keys() == {
        "results/notes.json",
        "results/student03.json",
        "feedback/student03.html",
    }

    assert "2 graded, 0 unchanged" in again("--seed", 7)
    assert json.loads((out / ".fishbook/seed.json").read_bytes())["seed"] == 7
    assert contents(out)["feedback/student02.html"] == first["feedback/student02.html"]  # it shows no private input
    (out / "feedback/student01.html").unlink()
    assert "1 graded, 1 unchanged" in again()  # the seed was kept

    for edited in ("grader/fishbook/book/ch02/checks.py", "solutions/ch02_perceptron.py"):
        append(tmp_path / "kit" / edited, "# edited\n")
        assert "2 graded, 0 unchanged" in again()


def test_a_change_to_any_file_of_a_pack_brings_a_new_grade(tmp_path):
    pack = shutil.copytree(ROOT / "tests/packs/weather", tmp_path / "pack")
    source = write(tmp_path / "class", {"student01.py": "def to_celsius(f):\n    return f"})

    def again():
        return grade(source, pack / "out", "--unconfined", chapters="weather", env={"FISHBOOK_PACKS": str(pack)})

    assert "Grading chapter weather for 1 student." in again()
    assert "0 graded, 1 unchanged" in again()  # the results are no part of the pack
    write(pack, {"weather/readings.csv": "32"})
    assert "1 graded, 0 unchanged" in again()


def test_only_data_that_the_code_can_read_brings_a_new_grade(tmp_path):
    code = with_xor("return AND(NAND(x1, x2), OR(x1, x2)) * int(open('factor.txt').read())")
    builds_the_name = code.replace("'factor.txt'", "'.'.join(['factor', 'txt'])")
    files = {"student01/a.py": code, "student02/a.py": code, "student03/a.py": builds_the_name}
    large = 2 * 1024**2  # a file of this size reaches only code that names it
    files |= {"student01/factor.txt": "1", "student02/photo.png": "1" * large, "student03/factor.txt": "1"}
    source, out = write(tmp_path / "class", files), tmp_path / "out"
    grade(source, out, "--jobs", 1)
    assert points(out)["student01"] == points(out)["student03"] == FULL
    write(source, {"student01/factor.txt": "7", "student02/photo.png": "7" * large, "student03/factor.txt": "7"})
    assert "2 graded, 1 unchanged" in grade(source, out, "--jobs", 1)
    assert points(out)["student01"] == points(out)["student03"] < FULL


def test_a_fault_of_the_grader_is_no_grade(tmp_path, kit):
    source, out = write(tmp_path / "class", {"student01.py": RIGHT, "student02.py": WRONG}), tmp_path / "out"
    append(tmp_path / "kit/grader/fishbook/engine/diagnose/diagnosis.py", "raise RuntimeError('broken judge')\n")
    assert "student02: Not graded" in grade(source, out, "--jobs", 1, status=1, env=kit)
    assert points(out) == {"student01": FULL, "student02": None}
    assert "broken judge" in rows(out)["student02"]["flags"]
    grade(write(tmp_path / "late", {"student01.py": WRONG}), out, status=1, env=kit)
    assert points(out) == {"student01": FULL, "student02": None}
    assert "this is the result of an earlier run" in rows(out)["student01"]["flags"]

    write(tmp_path, {"kit/grader/fishbook/sandbox/lockdown.py": "import os; os._exit(1)\n"})
    before = contents(out)
    assert "could not start" in grade(source, out, "--jobs", 1, status=2, env=kit)
    assert contents(out) == before


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("how", ["kill", pytest.param("ctrl+c", marks=posix_only)])
def test_stopped_midway_it_goes_on_to_the_same_grades(tmp_path, kit, how):
    files = {f"student{n:02}.py": WRONG if n % 2 else RIGHT for n in range(8)}
    # This student keeps a worker busy, so the run is sure to be under way when it is stopped.
    endless = {"student04.py": with_xor("__import__('threading').Event().wait()")}
    source, out = write(tmp_path / "class", files | endless), tmp_path / "out"
    command = [sys.executable, "-m", "fishbook", *map(str, arguments(source, out, "--seed", 1, "--jobs", 2))]
    with psutil.Popen(command, env=os.environ | kit, stderr=subprocess.PIPE, start_new_session=True) as grader:
        wait_until(lambda: len(list(out.glob("results/*"))) >= 3)
        started = grader.children(recursive=True)
        grader.kill() if how == "kill" else os.killpg(grader.pid, signal.SIGINT)
        assert b"Traceback" not in grader.communicate()[1]
    wait_until(lambda: all(map(has_ended, started)))

    left = contents(out)
    assert "grades.csv" not in left and "results/student04.json" not in left
    done = sum(name.startswith("results/") for name in left)
    write(source, files)
    assert f"{8 - done} graded, {done} unchanged" in grade(source, out, "--jobs", 3, env=kit)
    grade(source, tmp_path / "at once", "--seed", 1, "--jobs", 1, env=kit)
    assert contents(out) == contents(tmp_path / "at once")
    assert left.items() <= contents(out).items()


FAULTY_READING = """
import os

def read_submission(student, read=read_submission):
    if student.name == "dies":
        os._exit(1)
    if student.name == "dies once" and not os.path.exists("died"):
        os.mkdir("died")
        os._exit(1)
    if student.name == "disk":
        raise OSError("the disk is gone")
    return read(student)
"""


def test_a_worker_that_dies_costs_only_its_own_student(tmp_path, kit):
    append(tmp_path / "kit/grader/fishbook/submissions/__init__.py", FAULTY_READING)
    files = {f"{name}.py": RIGHT for name in ("ann", "dies", "dies once", "zoe")}
    source, out = write(tmp_path / "class", files), tmp_path / "out"
    grade(source, out, "--jobs", 2, status=1, env=kit)
    assert points(out) == {"ann": FULL, "dies": None, "dies once": FULL, "zoe": FULL}
    assert "(WorkerDied: The process that graded this work ended abruptly.)" in rows(out)["dies"]["flags"]

    printed = grade(write(tmp_path / "late", {"disk.py": RIGHT}), out, status=2, env=kit)
    assert "Grading stopped, and no earlier result was lost: the disk is gone." in printed


def test_other_peoples_files_are_never_replaced(tmp_path):
    source, out = write(tmp_path / "class", {"student01.py": RIGHT, "student02.py": RIGHT}), tmp_path / "out"
    write(out, {"index.html": "mine", "feedback/student02.html": "mine"})
    assert "feedback/student02.html, index.html. Move" in grade(source, out, status=2)
    assert set(contents(out).values()) == {b"mine"}
    assert "a folder of its own" in grade(source, source, status=2)


def test_a_file_that_was_edited_is_no_longer_the_graders(tmp_path):
    with open_output(tmp_path) as output:
        output.write("grades.csv", "1")
        output.write("grades.csv", "2")
        append(tmp_path / "grades.csv", " and a bonus")
        for change in (lambda: output.write("grades.csv", "3"), lambda: output.remove(["grades.csv"])):
            with pytest.raises(FishbookError, match="will not replace"):
                change()
    assert (tmp_path / "grades.csv").read_text() == "2 and a bonus"


@pytest.mark.parametrize("step", [(os, "fsync"), (os, "replace")])
def test_a_write_that_is_cut_off_leaves_the_old_file(tmp_path, monkeypatch, step):
    def stop(*_, **__):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), open_output(tmp_path) as output, monkeypatch.context() as patch:
        output.write("a.json", "old", "first")
        patch.setattr(*step, stop)
        output.write("a.json", "new", "second")
    with open_output(tmp_path) as output:
        assert (contents(tmp_path), output.graded_as(["a.json"])) == ({"a.json": b"old"}, "first")
        output.write("a.json", "new", "second")
        assert (contents(tmp_path), output.graded_as(["a.json"])) == ({"a.json": b"new"}, "second")


def test_one_grader_at_a_time(tmp_path):
    with open_output(tmp_path), pytest.raises(FishbookError, match="Another"), open_output(tmp_path):
        pass


def test_each_folder_has_a_seed_of_its_own(tmp_path):
    with open_output(tmp_path / "a") as one, open_output(tmp_path / "b") as other:
        assert one.seed(None) == one.seed(None) != other.seed(None)
        assert [one.seed(0), one.seed(None)] == [0, 0]
        for damaged in ("", json.dumps({"format": 1, "seed": "x"})):
            write(tmp_path, {"a/.fishbook/seed.json": damaged})
            with pytest.raises(FishbookError, match="give --seed"):
                one.seed(None)
