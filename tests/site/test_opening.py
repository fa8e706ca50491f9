"""Opening a workspace in the site: every line of work comes in, and none that is there is lost."""

import base64
import random
import re
import zipfile
from collections import Counter
from pathlib import PurePath

import numpy as np
import pytest
from kit import CATALOG, ROOT, definition_in, solution
from worker_kit import files_in, site_fixture, unmarked, unzipped, verdicts_of, zipped  # noqa: F401

from fishbook.basics import language
from fishbook.basics.errors import FishbookError
from fishbook.demos import kept_runs
from fishbook.demos.weights import Weights
from fishbook.engine import Checker, CodeFiles, Work
from fishbook.site.worker import earlier_work, uploads
from fishbook.workspace import stubs
from fishbook.workspace.assigning import Given, assign
from fishbook.workspace.assignments import Assignment
from fishbook.workspace.folder import Workspace

CHAPTER = CATALOG.chapter("ch03")
FILE = CHAPTER.file_name
RELU = "def relu(x):\n    return np.maximum(x, 0)"
SIGMOID = "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))"
SETTINGS = "format = 1\n"


def chapter_with(code="en", **answers):
    with language.speaking(code):
        text = stubs.stub_text(CHAPTER, [])
    for name, answer in answers.items():
        text = text.replace(definition_in(text, name), answer)
    return text


WITH_RELU = chapter_with(relu=RELU)


def with_flag(data, flag):
    at = data.rindex(b"PK\x01\x02") + 8
    return data[:at] + bytes([data[at] | flag]) + data[at + 1 :]


def test_a_download_opens_as_the_very_same_parts(site):
    tab = site("2-3", "ja")
    tab.write("ch03.sigmoid", "return 1 / (1 + exp(-x))\n\n\ndef exp(x):\n    return np.exp(x)\n\n")
    tab.write("ch03.relu", "return '''never closed \0")
    tab.texts |= {"ch03": "import numpy as np", "ch02.OR": "", "try": "relu(1)\n", "file/notes.py": "a = 1"}
    before, data = dict(tab.texts), tab.download()
    assert tab.open({"work.zip": data}) == {}

    elsewhere = site("2-3", "ja")
    assert elsewhere.open({"work.zip": data}) == before
    assert unzipped(elsewhere.download()) == unzipped(data)


def test_a_change_of_language_is_no_change_of_work(site):
    written = site("3", "ja").write("ch03.relu", "return x  # \ud83d")
    tab = site("3", "zh")
    tab.texts["ch03.relu"] = written
    assert tab.open({"work.zip": tab.download()}) == {}


def test_nothing_grows_when_a_download_is_edited_and_opened_again_and_again(site):
    tab = site("3")
    tab.open({FILE: WITH_RELU.replace("    pass", "    print(relu(-1))")})
    assert tab.texts["ch03.batch_accuracy"].endswith("    print(relu(-1))")
    tab.texts["ch03.batch_accuracy"] += "\n\n\n# the end"
    for _ in range(2):
        assert tab.open({FILE: unzipped(tab.download())[f"exercises/{FILE}"] + b"\n"}) == {}


@pytest.mark.parametrize("code", language.NAMES)
def test_an_untouched_workspace_in_any_language_stores_nothing(site, tmp_path, code):
    Workspace(tmp_path / "made/exercises").add(CATALOG.select("2,4"), code)
    tab = site("3-4")
    tab.write("ch04.numerical_diff")
    assert tab.open({"made.zip": zipped(files_in(tmp_path / "made"))}) == {}


@pytest.mark.parametrize("code", ["en", "ko"])
def test_a_workspace_of_0_1_0_gives_only_its_answers(site, code):
    tab, old = site("2", code), zipped(files_in(ROOT / "tests/samples/workspace_0.1.0"))
    assert list(tab.open({"old.zip": old})) == ["ch02.AND", "ch02.NAND"]
    assert "before_reset" in tab.said


def test_an_assignment_and_a_whole_chapter_open_in_one_another(site, tmp_path):
    week = Workspace(tmp_path / "week/exercises")
    assign(week, Given(tmp_path / "week.toml", Assignment(None, points={"ch03.relu": 1}), {}), [], None)
    cut = week.path(CHAPTER).read_text(encoding="utf-8")
    assert site(workspace=week).open({FILE: chapter_with(relu=RELU).replace(RELU, definition_in(cut, "relu"))}) == {}
    assert site("3").open({FILE: cut.replace(definition_in(cut, "relu"), RELU)}) == {"ch03.relu": RELU}


SAVED = {
    "by Notepad": {FILE: "\ufeff" + WITH_RELU.replace("\n", "\r\n")},
    "with CR": {FILE: WITH_RELU.replace("\n", "\r")},
    "twice": {"ch03_network (1).py": WITH_RELU},
    "beside its stubs": {FILE: chapter_with(), "Copy of CH03_network.PY": WITH_RELU},
    "by macOS": {"a.zip": {f"学习/exercises/{FILE}": WITH_RELU, f"__MACOSX/学习/exercises/._{FILE}": "\0"}},
    "by PowerShell": {"A.ZIP": {f"w\\exercises\\{FILE}": WITH_RELU, "w\\exercises\\fishbook.toml": SETTINGS}},
    "with environments": {
        "a.zip": {
            f".venv/lib/{FILE}": CHAPTER.solution_text,
            "env/pyvenv.cfg": "",
            f"env/Lib/{FILE}": CHAPTER.solution_text,
            f"my/own/exercises/{FILE}": WITH_RELU,
        }
    },
    "in a clone": {
        "a.zip": {
            f"fishbook/solutions/{FILE}": CHAPTER.solution_text,
            "fishbook/grader/fishbook/__init__.py": "",
            f"fishbook/tests/{FILE}": CHAPTER.solution_text,
            f"fishbook/exercises/{FILE}": WITH_RELU,
        }
    },
    "with a backup": {"a.zip": {f"exercises - Copy/{FILE}": chapter_with(relu=""), f"exercises/{FILE}": WITH_RELU}},
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_was_saved(site, how):
    chosen = {name: zipped(data) if isinstance(data, dict) else data for name, data in SAVED[how].items()}
    assert site("3").open(chosen) == {"ch03.relu": RELU}


def test_tabs_make_no_stub_into_work(site):
    assert site("3").open({FILE: WITH_RELU.replace("    ", "\t")}) == {"ch03.relu": RELU.replace("    ", "\t")}


@pytest.mark.parametrize(("code", "note"), [("zh", "小于零"), ("ja", "表示"), ("ko", "음수")])
def test_comments_in_a_code_page_of_windows_are_kept(site, code, note):
    relu, page = f"{RELU}  # {note}", language.CODE_PAGES[code]
    files = {FILE: chapter_with(relu=relu).encode(page), "fishbook.toml": f'language = "{code}"'}
    tab = site("3")
    assert tab.open({"a.zip": zipped(files)}) == {"ch03.relu": relu}
    assert "not saved as UTF-8" in tab.said

    tab = site("3")
    opened = tab.open({FILE: f"# -*- coding: {page} -*-\n{chapter_with(relu=relu)}".encode(page)})
    assert opened["ch03.relu"] == relu and opened["ch03"].startswith("# -*- coding: utf-8 -*-\n")


def test_where_the_lines_between_two_answers_go(site):
    trial, helper = "x = np.ones(2)\nprint(sigmoid(x))", "# Never below this.\nFLOOR = 0\n\n\ndef half(x):\n    ..."
    opened = site("3").open({FILE: chapter_with(sigmoid=f"{SIGMOID}\n{trial}", relu=f"{helper}\n\n\n{RELU}")})
    assert opened == {"ch03.sigmoid": f"{SIGMOID}\n{trial}", "ch03.relu": f"{helper}\n\n\n{RELU}"}


def test_an_answer_that_was_pasted_below_its_stub_joins_it(site):
    tab = site("3")
    assert tab.open({FILE: f"{chapter_with()}\n\n{RELU}\n"}) == {
        "ch03.relu": f"{tab.files.stubs['ch03.relu']}\n\n\n{RELU}"
    }


def test_a_stub_or_a_missing_exercise_leaves_the_work_in_the_browser(site):
    tab = site("3")
    ids = ["ch03.step_function", "ch03.relu", "ch03.identity_function"]
    before = {id: tab.write(id) for id in ids}
    tab.texts["ch03"] = before["ch03"] = tab.files.stubs["ch03"] + "\nimport math"
    helper = "def exp(x):\n    return np.exp(x)"
    noted = "def identity_function(x):\n    # later\n    raise NotImplementedError"
    text = chapter_with("ja", step_function="", sigmoid=f"{SIGMOID}\n\n\n{helper}", identity_function=noted)
    relu = f"{helper}\n\n\n{before['ch03.relu']}"
    assert tab.open({FILE: text}) == {"ch03": tab.files.stubs["ch03"], "ch03.sigmoid": SIGMOID, "ch03.relu": relu}
    assert "ch03.identity_function, so what you wrote in this browser stays" in tab.said
    assert tab.open({FILE: text}) == {}


@pytest.mark.parametrize("is_a_download", [False, True])
def test_a_file_with_work_brings_its_own_top(site, is_a_download):
    tab = site("3")
    tab.texts["ch03.relu"] = RELU
    chosen = {"a.zip": tab.download()} if is_a_download else {FILE: WITH_RELU}
    tab.texts = {"ch03": "oops(", "ch03.sigmoid": SIGMOID}
    assert tab.open({FILE: chapter_with()}) == {}
    assert tab.open(chosen) == {"ch03": tab.files.stubs["ch03"], "ch03.relu": RELU}
    assert "no answer to ch03," not in tab.said
    assert tab.verdicts()["ch03.relu"][0] == tab.verdicts()["ch03.sigmoid"][0] == "passed"


NEEDS = {
    "math.e ** -x": "import os, math",
    "e ** -x": "from math import *",
    "power(-x)": "from math import e\nx = 1\ndef power(x):\n    return e ** x",
    "BASES[0] ** -x": "BASES = []\nfor _ in 'a':\n    BASES.append(np.e)",
}


@pytest.mark.parametrize("part", ["ch03", "ch03.relu"])
@pytest.mark.parametrize("use", NEEDS)
def test_an_answer_that_stays_keeps_what_it_uses_and_no_more(site, use, part):
    tab = site("3")
    tab.texts[part] = f"{tab.files.stubs[part]}\n{NEEDS[use]}\nimport os\nprint(1 / 0)\noops("
    tab.write("ch03.sigmoid", f"return 1 / (1 + {use})")
    new = tab.open({FILE: WITH_RELU})[part]
    assert not re.search(r"import os|x = 1|1 / 0|oops", new) and "another way" not in tab.said
    assert tab.verdicts()["ch03.relu"][0] == tab.verdicts()["ch03.sigmoid"][0] == "passed"
    assert tab.open({FILE: WITH_RELU}) == {}


def test_a_name_that_both_set_is_the_files_and_the_page_says_so(site):
    tab = site("3")
    tab.texts["ch03"] = "import numpy as np, math\nONE = 1\nUNUSED = 1"
    tab.write("ch03.sigmoid", "return ONE / (1 + np.exp(-x))")
    top = tab.open({FILE: WITH_RELU.replace("as np\n", "as np\nONE = 2\nUNUSED = 2\n")})["ch03"]
    assert "ONE = 1" not in top and f"{FILE} now sets ONE in another way" in tab.said


def test_earlier_code_comes_back_once_and_within_the_limit(site):
    tab = site("3")
    earlier = {"ch03.relu": [f"# {n}\n" for n in range(11)], "ch03": [""], "try": ["1"], "file/a b.py": ["a = 1"]}
    tab.texts = {f"earlier/{id}/{n}": text for id in earlier for n, text in enumerate(earlier[id], start=1)}
    tab.texts["ch09.gone"] = "gone"
    data, elsewhere = tab.download(), site("3")
    tab.open({"a.zip": data})
    assert tab.earlier == {} and tab.said.endswith("Nothing was changed.")
    elsewhere.open({"a.zip": data})
    assert elsewhere.earlier == earlier | {"ch09.gone": ["gone"]}
    assert elsewhere.said == "These files have no answer that this browser does not have already."

    tab.texts = {"earlier/ch03/1": "a" * 600_000, "earlier/ch03/2": "b" * 600_000}
    files = unzipped(tab.download()) | {"exercises/before_reset/ch03.relu-1.txt": WITH_RELU}  # by `fishbook reset`
    elsewhere.open({"a.zip": zipped(files)})
    assert elsewhere.earlier == {"ch03": ["b" * 600_000]}
    assert "left out: before_reset/ch03.top-1.txt, before_reset/ch03.relu-1.txt." in elsewhere.said


def test_the_latest_network_comes_back_if_the_page_has_none(site, tmp_path, monkeypatch):
    run = kept_runs.KeptRun("ch04", {}, 0, True, np.ones(1), np.ones((1, 3)))
    path = kept_runs.keep(tmp_path, run, Weights(*({} for _ in Weights._fields)))
    contents, tab = base64.b64encode(path.read_bytes()).decode(), site("4")
    chosen = {"a.zip": tab.download({"ch04-9.npz": "AAAA", "ch04-10.npz": contents})}
    tab.open(chosen)
    assert tab.networks == [{"chapter": "ch04", "name": "ch04-10.npz", "contents": contents}]
    assert "left out" not in tab.said
    tab.open(chosen, trained=["ch04"])
    assert tab.networks == [] and "left out" not in tab.said

    tab.open({"a.zip": tab.download({"ch04-9.npz": "AAAA", "ch05-1.npz": contents})})
    assert tab.networks == [] and "left out: .runs/ch05-1.npz, .runs/ch04-9.npz." in tab.said
    monkeypatch.setattr(earlier_work, "MAX_RUN", 10)
    tab.open(chosen)
    assert tab.networks == [] and "left out: .runs/ch04-10.npz." in tab.said


def test_a_note_in_a_stub_is_work(site):
    noted = site("3", "ja").write("ch03.relu", "raise NotImplementedError  # ask about 0")
    assert site("3").open({FILE: chapter_with(relu=noted)}) == {"ch03.relu": noted}


def test_other_modules_are_kept_and_the_rest_is_named(site):
    gates = unmarked(CATALOG.chapter("ch02").solution_text)
    files = {FILE: chapter_with(relu="from mine import relu"), "mine.py": f"import numpy as np\n{RELU}\n"}
    files |= {"ch02_perceptron.py": gates, "ch03_network_old.py": WITH_RELU, "w.npy": "", "common/util.py": ""}
    tab = site("3")
    opened = tab.open({"a.zip": zipped({f"exercises/{name}": text for name, text in files.items()} | {"a.ipynb": ""})})
    assert opened["file/mine.py"] == files["mine.py"] and opened["file/ch02_perceptron.py"] == gates
    assert tab.verdicts()["ch03.relu"][0] == "passed"
    assert "you cannot edit them here: ch02_perceptron.py, mine.py." in tab.said
    assert "same chapter were left out: a.zip/exercises/ch03_network_old.py." in tab.said
    assert "left out: common, w.npy, a.ipynb." in tab.said


def test_a_file_that_cannot_be_read_costs_only_itself(site):
    tab = site("2-3")
    assert tab.open({FILE: WITH_RELU, "ch02_perceptron.py": "a = 1".encode("utf-16")}) == {"ch03.relu": RELU}
    assert "ch02_perceptron.py is not text" in tab.said


REFUSED = {
    "damaged, or not a zip file): a.zip": {"a.zip": zipped({FILE: WITH_RELU})[:-30]},
    "Only .zip and .py files can be opened, and not a.rar": {"a.rar": "Rar!"},
    "locked with a password": {"a.zip": with_flag(zipped({FILE: WITH_RELU}), 1)},
    "A notebook cannot be opened here: ch03.ipynb": {"ch03.ipynb": "{}"},
    f"It opens these: {FILE}": {"a.zip": zipped({"solutions/notes.py": ""})},
    "The folder named solutions is never opened": {"a.zip": zipped({f"solutions/{FILE}": CHAPTER.solution_text})},
    "solutions is never": {"a.zip": zipped({f"kit/solutions/{FILE}": "", "kit/solutions/fishbook.toml": ""})},
    "No chapter file of this site": {"ch02_perceptron.py": "", "mine.py": ""},
    "needs a newer fishbook": {"a.zip": zipped({FILE: WITH_RELU, "fishbook.toml": "format = 99"})},
    "more than one workspace: a/, b/": {"class.zip": zipped({f"a/{FILE}": "", f"b/{FILE}": ""})},
    "with 1 MB of code in all": {"bomb.zip": zipped({FILE: "#" * 2**22})},
    "room for 100 .py files": {FILE: WITH_RELU, **{f"m{number}.py": "" for number in range(100)}},
    "it may be UTF-16": {FILE: WITH_RELU.encode("utf-16")},
    "does not seem to be Python": {FILE: "not Python at all\n" * 300},
}


@pytest.mark.parametrize("sentence", REFUSED)
def test_what_is_refused(site, sentence):
    with pytest.raises(FishbookError, match=re.escape(sentence)):
        site("3").open(REFUSED[sentence])


def test_a_zip_that_lies_about_a_size_or_is_too_large_is_refused(site, monkeypatch):
    data = bytearray(zipped({FILE: "#" * 2**22}))
    at = data.rindex(zipfile.stringCentralDir) + 24
    data[at : at + 4] = (10_000).to_bytes(4, "little")
    with pytest.raises(FishbookError, match="damaged inside the zip"):
        site("3").open({"a.zip": bytes(data)})
    monkeypatch.setattr(uploads, "MAX_CHOSEN", 1000)
    with pytest.raises(FishbookError, match="Zip only the folder"):
        site("3").open({"a.zip": bytes(data)})


BETWEEN = ["# a note", "import math", "SCALE = 2; HALF = 0.5", "print('here')", "def helper(x):\n    return x"]
BETWEEN += ["oops(", "    stray = 1", '"""A text\ndef relu(x):\nof lines"""', "@staticmethod\ndef other():\n    pass"]
SLIPS = [("return", "retrun"), ("):", ")"), (":\n", "\n"), ("    return", "return"), ("x", "y"), ('    """\n', "\n")]


def edited(rng):
    """The chapter as someone might leave it: right and wrong answers, stubs, slips and other lines."""
    text = chapter_with()
    for exercise in CHAPTER.exercises:
        stub, answer = definition_in(text, exercise.name), unmarked(solution(exercise.id))
        if rng.random() < 0.3:
            answer = answer.replace(*rng.choice(SLIPS), 1)
        new = rng.choice([stub, answer, answer, f"{stub}\n\n\n{answer}"])
        extras = rng.sample(BETWEEN, rng.randrange(3))
        text = text.replace(stub, rng.choice(["\n", "\n\n\n"]).join([new, *extras]))
    return text + rng.choice(["", "    print(1)\n", f"\n{RELU}", "# the end"])


@pytest.mark.parametrize("seed", range(6))
def test_cutting_and_joining_keeps_every_line_and_the_verdicts(site, seed):
    text, tab = edited(random.Random(seed)), site("3")
    tab.open({FILE: text})
    work = Work(Checker(CodeFiles(CATALOG, {FILE: text.encode()})), [PurePath(FILE)], [CHAPTER])
    assert tab.verdicts() == verdicts_of(work)
    joined = tab.files.workspace.path(CHAPTER).read_text(encoding="utf-8")
    assert Counter(filter(str.strip, text.split("\n"))) <= Counter(joined.split("\n"))
    assert tab.open({FILE: joined}) == {}
