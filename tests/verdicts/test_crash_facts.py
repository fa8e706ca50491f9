"""A child sends only facts about a crash. Whatever it sends, the judge gives a verdict or refuses the reply."""

import json
import random
from pathlib import PurePath

import pytest
from kit import CATALOG, run

from fishbook.engine import Checker, CodeFiles, Observation, run_here

RELU = CATALOG.item("ch05.Relu")
CRASHES = [
    "return x @ self.W.T",
    "return self.mask * x",
    "return self.maks",
    "return np.maximun(x, 0)",
    "return {'a': x}['b']",
    "return otu",
    "return self.forward(x)",
    "return self.forward(self, x)",
    "return np.sqrt(x)",
    "return x（0）",
    "return x\n    def backward(self): pass",
]
ODD_VALUES = [None, True, -1, 10**30, 1.5, "", "\0", "../mine.py", "U+FFFFFF", "{x}", "a" * 9000, [], [[]], {"a": 1}]
ODD_VALUES += ["OutOfTime", "RecursionError", "CannotCall", "NameError", "KeyError", "NotImplementedError"]


def checked(line, through):
    """Each observation goes through JSON, and through `through`, as if it came from a child."""

    def runner(code_files, request):
        replies = (json.loads(json.dumps(seen.to_json())) for seen in run_here(code_files, request))
        return [Observation.from_json(through(reply)) for reply in replies]

    code = (
        "import numpy as np\nclass Relu:\n    def __init__(self):\n        self.W, self.mask = np.ones((9, 9)), None\n"
        f"    def forward(self, x):\n        {line}\n"
    )
    checker = Checker(CodeFiles(CATALOG, {"mine.py": code.encode()}), runner=runner if through else run_here)
    return checker.check(RELU, checker.code_files.source(PurePath("mine.py")).definitions["Relu"])


def spoil(data, rng):
    index = rng.randrange(len(data))
    if isinstance(data[index], list) and data[index] and rng.random() < 0.7:
        spoil(data[index], rng)
    else:
        data[index] = rng.choice(ODD_VALUES)


@pytest.mark.parametrize("line", CRASHES)
def test_a_crash_is_explained_alike_from_another_process(line):
    here = checked(line, through=None)
    assert here.status == "failed"
    assert checked(line, through=lambda reply: reply).to_json() == here.to_json()


def test_forged_facts_are_refused_or_give_a_short_verdict():
    rng, outcomes = random.Random(0), set()

    def forge(reply):
        forged = json.loads(json.dumps(reply))
        spoil(forged[1] or forged, rng)
        try:
            Observation.from_json(forged)
        except ValueError:
            outcomes.add("refused")
            return reply
        outcomes.add("accepted")
        return forged

    for line in CRASHES * 8:
        assert all(len(check["message"]) < 12_000 for check in checked(line, forge).to_json()["checks"])
    assert outcomes == {"refused", "accepted"}


def test_neither_a_crash_in_a_run_nor_a_right_answer_imports_the_diagnosis(tmp_path):
    (tmp_path / "mine.py").write_text("def relu(x):\n    return x * (x > 0)\ndef sigmoid(x):\n    return y\n")
    script = """if True:
        import pathlib, sys
        from fishbook.engine import Checker, CodeFiles, run_here
        from fishbook.workspace.packs import installed_catalog
        catalog = installed_catalog()
        checker = Checker(CodeFiles(catalog))
        found = checker.code_files.source(pathlib.Path("mine.py")).definitions
        relu, sigmoid = catalog.item("ch03.relu"), catalog.item("ch03.sigmoid")
        seen = run_here(checker.code_files, checker.request(sigmoid, {sigmoid: found["sigmoid"]}, []))
        print(checker.check(relu, found["relu"]).status, seen[0].crash.kind, "fishbook.engine.diagnose" in sys.modules)
    """
    assert run("-c", script, cwd=tmp_path).stdout.split() == ["passed", "NameError", "False"]


@pytest.mark.parametrize(("text", "shown"), [("one", "one"), ("one\ntwo", "one ...")])
def test_an_error_that_is_cut_says_so(text, shown):
    result = checked(f"raise ValueError({text!r})", through=lambda reply: reply)
    assert f"ValueError: {shown}" in map(str, result.checks[0].cause.details)
