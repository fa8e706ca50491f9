"""Each editor shows one part of a file. What another part does to it must never be a riddle."""

import pytest
from worker_kit import site_fixture  # noqa: F401

from fishbook.site.worker.checking import check

GATE = "w, b = {}\n\n\ndef {}(x1, x2):\n    return int(w * x1 + w * x2 + b > 0)"


def checked(tab, id):
    verdict = tab.run(check, item=id)
    return verdict["status"], [block.get("at") or "".join(block.get("text", "")) for block in verdict["blocks"]]


def test_an_answer_that_a_later_part_replaces_says_so(site):
    tab = site("2")
    tab.texts = {"ch02.AND": "def AND(x1, x2):\n    return 42", "ch02.OR": GATE.format("0.5, -0.7", "AND")}
    _, (note, line, *_) = checked(tab, "ch02.AND")
    assert note.startswith("AND is defined again in ch02.OR") and line == {"part": "ch02.OR", "line": 4}


def test_a_variable_that_a_later_part_sets_again_is_named_only_where_it_does_harm(site):
    tab = site("2")
    tab.texts = {"ch02.AND": GATE.format("0.5, -0.7", "AND"), "ch02.NAND": GATE.format("-0.5, 0.7", "NAND")}
    status, (note, line, *_) = checked(tab, "ch02.AND")
    assert status == "failed" and note.startswith("b is set again in ch02.NAND") and line["part"] == "ch02.NAND"
    status, said = checked(tab, "ch02.NAND")
    assert status == "passed" and "again" not in str(said)


@pytest.mark.parametrize(
    "orphan", ["    return y.astype(int)", "# mine\n\n\treturn y.astype(int)", "    y = np.exp(-x"]
)
@pytest.mark.parametrize(("body", "status"), [("y = x > 0", "failed"), ("return x > 0", "passed")])
def test_a_body_without_its_def_never_joins_the_exercise_before(site, orphan, body, status):
    tab = site("3")
    tab.texts = {"ch03.step_function": f"def step_function(x):\n    {body}", "ch03.sigmoid": orphan}
    assert checked(tab, "ch03.step_function")[0] == status
    its_status, said = checked(tab, "ch03.sigmoid")
    assert its_status == "missing" and said[-1] == "def sigmoid(x: Array) -> Array:" and ".py" not in str(said)
    other = site("3")
    other.open({"work.zip": tab.download()})
    assert other.texts == tab.texts
