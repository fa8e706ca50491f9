"""The site's download is an ordinary workspace, with all of the learner's text in it."""

import base64
import csv
import json

import pytest
from kit import fishbook, run
from worker_kit import files_in, site_fixture, unzipped, zipped  # noqa: F401

from fishbook.basics import translations
from fishbook.basics.scratch import fill
from fishbook.sandbox import ConfinementUnavailable, require_confinement
from fishbook.site.worker import docstrings
from fishbook.workspace.folder import Workspace

NETWORK = "exercises/ch03_network.py"
WEEK = '[points]\n"ch03.sigmoid" = 1\n"ch03.softmax" = 5\n"ch04.sigmoid_grad" = 2\n'
ONE_ROW_ONLY = "e = np.exp(x - x.max())\n    return e / e.sum()"


def ran(*arguments, cwd):
    done = fishbook(*arguments, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def graded(tmp_path, source, *options):
    """Each student's points by exercise, and their flags."""
    try:
        require_confinement("")
    except ConfinementUnavailable:
        options = (*options, "--unconfined")
    ran("grade", source, "--out", "out", *options, cwd=tmp_path)
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        flags = [row["flags"] for row in csv.DictReader(file)]
    results = [json.loads(path.read_bytes()) for path in (tmp_path / "out/results").glob("*.json")]
    return [{entry["name"]: entry["points"] for entry in result["exercises"]} for result in results], flags


def points_on(tab):
    return {id: points for id, (_, points, _) in tab.verdicts().items()}


def as_made_by_init(folder):
    """Less tox.ini, which names the Python of one computer."""
    return {name: data for name, data in files_in(folder).items() if name != "tox.ini"}


@pytest.mark.parametrize("code", ["en", "ja"])
def test_with_no_work_it_is_what_init_writes(site, tmp_path, code):
    ran("init", "made", "--chapters", "2,4-5", "--lang", code, cwd=tmp_path)
    assert unzipped(site("2,4-5", code).download()) == as_made_by_init(tmp_path / "made")


def test_pytest_and_grade_give_the_points_of_the_site(site, tmp_path):
    tab = site("2-3", "ja")
    tab.write("ch02.AND", "from gates import fires\n    return fires(x1 + x2 - 1.5)")
    tab.write("ch03.sigmoid", "return 1 / (1 + np.exp(-x))")
    tab.write("ch03.softmax", ONE_ROW_ONLY)
    tab.write("ch03.relu", "return (")
    tab.texts |= {"file/gates.py": "def fires(total):\n    return int(total > 0)\n", "try": "def XOR(a, b): ..."}
    tab.texts |= {"earlier/ch03.relu/1": "def relu(x):\n    return np.maximum(x, 0)", "earlier/ch03/1": "import this"}
    points, data = points_on(tab), tab.download({"ch04-1.npz": base64.b64encode(b"weights").decode()})
    assert points["ch02.AND"] and points["ch03.softmax"] and not points["ch03.relu"]

    fill(tmp_path / "unzipped", unzipped(data))
    done = run("-m", "pytest", "exercises", "-v", cwd=tmp_path / "unzipped", env={"FISHBOOK_LANG": "en"})
    passed = [line.split("::")[1].split()[0] for line in done.stdout.splitlines() if "::" in line and "PASSED" in line]
    assert passed == ["ch02.AND", "ch03.sigmoid"], done.stdout
    assert (tmp_path / "unzipped/exercises/.runs/ch04-1.npz").read_bytes() == b"weights"

    names = [f"{name}_assignsubmission_file_/fishbook-work.zip" for name in ("Student A_101", "Student B_102")]
    (tmp_path / "moodle.zip").write_bytes(zipped(dict.fromkeys(names, data)))
    students, flags = graded(tmp_path, "moodle.zip", "--chapters", "2-3")
    assert students == [points | {"ch03.mnist": 0}] * 2
    assert flags == ["", ""]


def test_an_assignment_downloads_with_its_copy_and_is_graded_by_it(site, tmp_path):
    (tmp_path / "week.toml").write_text(WEEK)
    ran("init", "built", "--assignment", "week.toml", cwd=tmp_path)
    ran("init", "made", "--assignment", "week.toml", "--lang", "ko", cwd=tmp_path)
    tab = site(code="ko", workspace=Workspace(tmp_path / "built/exercises"))
    assert unzipped(tab.download()) == as_made_by_init(tmp_path / "made")

    tab.write("ch03.softmax", ONE_ROW_ONLY)
    tab.write("ch04.sigmoid_grad", "return sigmoid(x) * (1 - sigmoid(x))")
    fill(tmp_path / "class", {"student.zip": tab.download()})
    assert graded(tmp_path, "class", "--assignment", "week.toml") == ([points_on(tab)], [""])
    assert points_on(tab)["ch04.sigmoid_grad"] == 2


def test_docstrings_come_out_in_the_present_language(site):
    written = site("3", "ja").write("ch03.relu", "return x * (x > 0)  # 私のメモ")
    tab = site("3", "ko")
    wanted = tab.write("ch03.relu", "return x * (x > 0)  # 私のメモ")
    tab.texts["ch03.relu"] = written
    assert wanted != written and wanted in unzipped(tab.download())[NETWORK].decode()


def test_it_succeeds_even_if_the_docstrings_cannot_be_reworded(site, monkeypatch):
    written = site("3", "ja").write("ch03.relu", "return x")
    tab = site("3", "en")
    tab.texts["ch03.relu"] = written
    monkeypatch.setattr(docstrings.Rewording, "of_file", lambda *_: 1 / 0)
    assert written in unzipped(tab.download())[NETWORK].decode()


def test_whatever_was_typed_is_in_it(site):
    tab = site("3")
    typed = ['def relu(x):\n    """never closed', "a\0b", "half \ud83d of it", "", "\n\n(((\n", "# coding: nothing"]
    tab.texts = dict(zip(tab.files.stubs, typed, strict=False))
    text = unzipped(tab.download({"../ch04-1.npz": "", "ch04-2.npz": "é"}))[NETWORK]
    assert all(part.encode(errors="replace") in text for part in typed)


def test_every_other_text_has_a_file_of_its_own_that_nothing_runs(site):
    tab = site("3")
    ids = ["try", "earlier/ch03.relu/1", "earlier/ch03.relu/7", "earlier/ch03/1", "earlier/file/a.py/1", "ch09.gone"]
    ids += ["file/a.py", "file/A.py", "file/../b.py", "file/ch03_network.py", "file/fishbook.toml", "", "a/" * 300]
    before = unzipped(tab.download())
    tab.texts = {id: f"# text {number}\n" for number, id in enumerate(ids)}
    found = unzipped(tab.download())
    new = {name: data for name, data in found.items() if data != before.get(name)}
    copies = [data for name, data in new.items() if not name.endswith(".json")]
    assert sorted(data.decode().strip() for data in copies) == sorted(t.strip() for t in tab.texts.values())
    assert [name for name in new if not name.endswith(".txt")] == [
        "exercises/a.py",
        "exercises/before_reset/.parts.json",
    ]
    assert not any("../" in name or name.endswith(".py.txt") for name in new)
    assert {"exercises/try.txt", "exercises/before_reset/ch03.relu-2.txt"} < new.keys()


def test_the_worker_reads_no_catalog_since_a_browser_has_no_babel(site, monkeypatch):
    tab = site("3", "ja")
    monkeypatch.setattr(translations, "entries", lambda path: 1 / 0)
    translations.everything_in.cache_clear()
    assert tab.files.stubs["ch03.relu"] in unzipped(tab.download())[NETWORK].decode()
