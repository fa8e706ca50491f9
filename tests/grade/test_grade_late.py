"""Late work, resubmissions, upgrades and full disks: an output folder keeps its class."""

import shutil
import subprocess
import sys
from pathlib import Path

from grade_runs import (
    FULL,
    GATES,
    ONE_GATE,
    RIGHT,
    arguments,
    contents,
    grade,
    points,
    result,
    rows,
    table,
    unmarked,
    with_xor,
    write,
)
from kit import fishbook, solution
from sent_in import legacy_zip, posix_only, zipped

FILE = GATES.file_name
WRONG = with_xor("return None")
ONLY_XOR = unmarked(solution("ch02.XOR"))


def add(tmp_path, name, files, *options, **how):
    """Grade a zip into `out`, with no word about the chapters."""
    write(tmp_path, {name: files if isinstance(files, bytes) else zipped(files)})
    return grade(tmp_path / name, tmp_path / "out", *options, chapters=None, **how)


def imported(out):
    return {line[1]: float(line[-1]) for line in table(out / "import-canvas.csv")[2:]}


def test_late_work_joins_the_class(tmp_path):
    out = tmp_path / "out"
    add(tmp_path, "class.zip", {"studentone_11_901_gates.py": WRONG, "twin_12_902_gates.py": RIGHT}, "--chapters", 2)
    before = contents(out)

    printed = add(tmp_path, "late.zip", {"twin_LATE_13_903_gates.py": WRONG})
    assert "Grading chapter 2 " in printed and "New in the class: twin (13)." in printed
    assert imported(out) == {"11": FULL - ONE_GATE, "12": FULL, "13": FULL - ONE_GATE}
    assert all(contents(out)[name] == before[name] for name in before if "/" in name)

    # One student's own zips: known by the kit's file name, by a classmate's file name, and as a workspace.
    assert "as the work of student04" in add(tmp_path, "student04.zip", {FILE: RIGHT, "util.py": "a = 1"})
    add(tmp_path, "student05.zip", {"exercises/fishbook.toml": "", f"exercises/{FILE}": RIGHT})
    printed = add(tmp_path, "Student One.zip", {"gates.py": RIGHT, "notes.py": "a = 1"})
    assert f"studentone rose from {FULL - ONE_GATE} to {FULL} points." in printed
    assert "Not from Canvas: student04, student05." in printed
    assert list(points(out)) == ["student04", "student05", "studentone", "twin", "twin (13)"]
    assert imported(out) == {"11": FULL, "12": FULL, "13": FULL - ONE_GATE}
    index = (out / "index.html").read_text(encoding="utf-8")
    assert all(f"<bdi>{name}</bdi>" in index for name in points(out))

    # A later download has both namesakes, and a name that has changed.
    whole = {"renamed_11_904_gates.py": RIGHT, "twin_12_902_gates.py": RIGHT, "twin_LATE_13_903_gates.py": WRONG}
    assert "Cannot remove nobody" in add(tmp_path, "all.zip", whole, "--remove", "nobody", status=2)
    add(tmp_path, "all.zip", whole, "--remove", "student05")
    assert list(points(out)) == ["renamed", "student04", "twin (12)", "twin (13)"]
    assert sorted(path.stem for path in out.glob("results/*")) == list(points(out))

    # Those who are not in the source cannot be graded on other chapters, and must not seem to have been.
    add(tmp_path, "late.zip", {"twin_LATE_13_903_gates.py": WRONG}, "--chapters", "2-3")
    assert imported(out) == {"13": FULL - ONE_GATE}
    kept = rows(out)["student04"]
    assert (kept["points"], kept["max_points"], "other exercises" in kept["flags"]) == (f"{FULL}", f"{FULL}", True)


def test_a_fall_stays_flagged_until_it_is_accepted(tmp_path):
    out = tmp_path / "out"
    add(tmp_path, "class.zip", {"student01.py": RIGHT, "student02.py": RIGHT.partition("def NAND")[0]}, "--chapters", 2)
    first = contents(out)

    again = {"student01.py": ONLY_XOR, "student02.py": ONLY_XOR}
    assert f"student01 fell from {FULL} to {ONE_GATE} points." in add(tmp_path, "again.zip", again)
    assert "0 graded, 2 unchanged" in add(tmp_path, "again.zip", again)
    add(tmp_path, "again.zip", again, "--seed", 5)
    flags = {name: row["flags"] for name, row in rows(out).items()}
    assert f"fell from {FULL} to {ONE_GATE}" in flags["student01"] and "At stake: 6 points." in flags["student01"]
    assert "with less for ch02.AND. At stake: 2 points." in flags["student02"]  # though its total is the same
    [kept] = out.glob("earlier/student01.*.json")
    assert f"earlier/{kept.name}" in flags["student01"]
    assert kept.read_bytes() == first["results/student01.json"]
    assert kept.with_suffix(".html").read_bytes() == first["feedback/student01.html"]

    for path in out.glob("earlier/*.json"):
        path.unlink()
    add(tmp_path, "one.zip", {"student01.py": ONLY_XOR})
    assert [row["flags"] for row in rows(out).values()] == ["", ""]
    assert result(out, "student01")["flags"] == []


@posix_only
def test_a_full_disk_loses_nothing(tmp_path):
    import resource

    out = tmp_path / "out"
    add(tmp_path, "class.zip", {"student01.py": RIGHT, "student02.py": RIGHT}, "--chapters", 2)
    before = contents(out)
    # The second page is far larger than its student's file, and than any other file that grading writes.
    again = {"student01.py": WRONG, "student02.py": RIGHT + f"# {'<' * 30_000}\n"}
    command = [
        sys.executable,
        "-m",
        "fishbook",
        *map(str, arguments(write(tmp_path / "again", again), out, "--jobs", 1)),
    ]
    for room in (0, 100_000):
        limit = (resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        done = subprocess.run(command, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(*limit))  # noqa: B023
        assert (done.returncode, done.stderr[:7], done.stderr.count("\n")) == (2, "Error: ", 1), done.stderr
        assert all(contents(out)[name] == before[name] for name in before if "student01" not in name)
    assert result(out, "student01")["points"] == FULL - ONE_GATE  # the run got that far

    assert f"student01 fell from {FULL} to {FULL - ONE_GATE}" in grade(tmp_path / "again", out)
    assert "The grade fell" in rows(out)["student01"]["flags"]


def test_an_upgrade_changes_no_exercise_and_no_points(tmp_path, kit):
    out, sent = tmp_path / "out", {"student01.py": RIGHT}
    add(tmp_path, "class.zip", sent, "--chapters", 2, env=kit)
    checks, answers = (tmp_path / "kit" / name for name in ("grader/fishbook/book/ch02/checks.py", f"solutions/{FILE}"))
    with checks.open("a", encoding="utf-8") as file:
        file.write("chapter.items[0].points = 9\n")
        file.write("chapter.exercise('NOT', 3).check('it flips')(lambda gate, rng: gate(1))\n")
    with answers.open("a", encoding="utf-8") as file:
        file.write("\n\ndef NOT(x):\n    return 1 - x\n")
    add(tmp_path, "class.zip", sent | {"student02.py": RIGHT}, "--chapters", 2, env=kit)
    assert {(row["points"], row["max_points"], row["flags"]) for row in rows(out).values()} == {
        (f"{FULL}", f"{FULL}", "")
    }
    grade(tmp_path / "class.zip", tmp_path / "new", env=kit)
    assert rows(tmp_path / "new")["student01"]["max_points"] == "18"
    refused = fishbook(*arguments(tmp_path / "class.zip", tmp_path / "new"), cwd=tmp_path)
    assert (refused.returncode, "count ch02.NOT, which this version" in refused.stderr) == (2, True)


def test_names_that_were_garbled_are_the_same_students(tmp_path):
    sent = legacy_zip(["学生一.py", "学生二.py"], "gbk")
    add(tmp_path, "class.zip", sent, "--chapters", 2)
    add(tmp_path, "class.zip", sent, "--name-encoding", "gbk")
    assert "0 graded, 2 unchanged" in add(tmp_path, "class.zip", sent)
    assert sorted(path.stem for path in tmp_path.glob("out/feedback/*")) == list(points(tmp_path / "out"))
    assert list(points(tmp_path / "out")) == ["学生一", "学生二"]


def test_results_of_version_0_1_0_open_whole(tmp_path):
    out = tmp_path / "out"
    shutil.unpack_archive(Path(__file__).with_name("results-0.1.0.zip"), out)
    before, old_rows, seed = contents(out), rows(out), (out / ".fishbook/seed.json").read_bytes()
    add(tmp_path, "late.zip", {"studentthree_LATE_13_903_gates.py": RIGHT})
    assert {name: rows(out)[name] for name in old_rows} == old_rows
    assert all(contents(out)[name] == before[name] for name in before if "/" in name)
    assert imported(out) == {"11": 2, "12": 1, "13": FULL}
    index = (out / "index.html").read_text(encoding="utf-8")
    assert "AND-not-a-perceptron" in index and "The truth table is right" in index

    (out / "grades.csv").unlink()
    assert "studentone rose from 2 to 8" in add(tmp_path, "again.zip", {"studentone_11_904_gates.py": RIGHT})
    assert imported(out) == {"11": FULL, "12": 1, "13": FULL}
    assert (out / ".fishbook/seed.json").read_bytes() == seed
