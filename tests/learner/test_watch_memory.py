"""Whatever is saved, watch gives the verdicts that a fresh check would give."""

import os
import random
import sys
import weakref
from contextlib import closing

import pytest
from kit import CATALOG, solve, write_answer

from fishbook import report
from fishbook.engine import Checker, Memory
from fishbook.watch.link import WorkerLink
from fishbook.watch.saves import Saves
from fishbook.workspace.folder import Workspace

RELU = """
FLOOR = 0
TABLE = {"gain": 1}
GAIN = TABLE["gain"]
from helpers import *
def larger(a, b):
    return np.maximum(a, b)
def relu(x):
    return larger(x, FLOOR) * GAIN * SCALE + eval("OFF" + "SET") + np.loadtxt("bias.txt")
OFFSET = 0
"""

BESIDE = {"helpers.py": "from deeper import ONE\nSCALE = ONE", "deeper.py": "ONE = 1", "bias.txt": "0"}

# The file, a text in it, and what takes its place.
EDITS = [
    ("ch03", "FLOOR = 0", "FLOOR = 1"),
    ("ch03", "OFFSET = 0", "OFFSET = 1"),
    ("ch03", "OFFSET = 0", "OFFSET = 0\nSCALE = 2"),
    ("ch03", "np.maximum(a, b)", "np.minimum(a, b)"),
    ("ch03", "np.maximum(a, b)", "np.maximum(a, b"),
    ("ch03", "def larger", "@np.vectorize\n@np.negative\ndef larger"),
    ("ch03", 'GAIN = TABLE["gain"]', 'TABLE["gain"] = 2\nGAIN = TABLE["gain"]'),
    ("ch03", "import numpy as np", "import math as np"),
    ("ch03", "import numpy as np", "\n\n\nimport numpy as np"),
    ("ch03", "return 1 / (1 + np.exp(-x))", "return 1 / (1.01 + np.exp(-x))"),
    ("ch03", "def sigmoid(", "sigmoid = 3\ndef other("),
    ("ch03", "    exps = np.exp(", "    print(x)\n    exps = np.exp("),
    ("ch03", "    return softmax(", "    return -softmax("),
    ("helpers", "SCALE = ONE", "SCALE = 2"),
    ("helpers", "from deeper", "from nowhere"),
    ("deeper", "ONE = 1", "ONE = 3"),
    ("bias", "0", "1"),
]


@pytest.fixture
def chapter_3(workspace, monkeypatch):
    monkeypatch.chdir(folder := workspace / "exercises")
    solve(workspace, "3")
    write_answer(workspace, "ch03.relu", RELU)
    for path in folder.glob("ch0[!3]*.py"):
        path.unlink()
    for name, text in BESIDE.items():
        (folder / name).write_text(text)
    return Workspace(folder)


def test_remembered_verdicts_are_never_stale(chapter_3):
    def remembered():
        worker.check(items := chapter_3.work().items)
        results = []
        while len(results) < len(items):
            results += worker.results(0.05)
        return [list(report.details(result)) for result in results]

    def fresh():
        return [list(report.details(result)) for result in chapter_3.work().results()]

    def save(*edits):
        for path, text in originals.items():
            for name, old, new in edits:
                text = text.replace(old, new, 1) if path.name.startswith(name) else text
            if text != path.read_text(encoding="utf-8"):
                path.write_text(text, encoding="utf-8")

    originals = {path: path.read_text(encoding="utf-8") for path in chapter_3.folder.iterdir()}
    with closing(WorkerLink(CATALOG, chapter_3.folder, Saves([]))) as worker:
        passing = remembered()
        assert all(lines[0].text.startswith("PASSED") for lines in passing)
        for edit in EDITS:
            save(edit)
            assert remembered() == fresh() != passing, edit
            save()
            assert remembered() == passing, edit
        rng = random.Random(0)
        for edits in (rng.sample(EDITS, 2) for _ in range(5)):
            save(*edits)
            assert remembered() == fresh(), edits


@pytest.mark.skipif(sys.platform != "linux", reason="only a worker that is a fork has the fault too")
def test_a_fault_of_the_kit_costs_only_the_exercise_that_meets_it(chapter_3, monkeypatch):
    def check_or_die(checker, exercise, definition):
        return os._exit(1) if exercise.name == "step_function" else check(checker, exercise, definition)

    check = Checker.check
    monkeypatch.setattr(Checker, "check", check_or_die)
    with closing(WorkerLink(CATALOG, chapter_3.folder, Saves([]))) as worker:
        worker.check(exercises := chapter_3.work().exercises)
        results = []
        while len(results) < len(exercises):
            results += worker.results(0.05)
    (failed,) = (result for result in results if result.status != "passed")
    assert failed.item.name == "step_function" and "The checks broke down" in str(failed.checks[0].cause)


def test_a_memory_that_is_dropped_listens_no_more():
    dropped = weakref.ref(Memory(on_new=print))
    assert dropped() is None
