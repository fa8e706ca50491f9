"""A package that a check imports may be slow the first time, as it is compiled or lists its fonts."""

from kit import ROOT, run

SCRIPT = """
import sys, time
from kit import CATALOG, mark_as, solution

def dawdle(event, arguments):
    if event == "import" and arguments[0] == "matplotlib.figure":
        until = time.thread_time() + 3
        while time.thread_time() < until:
            pass

sys.addaudithook(dawdle)
exercise = CATALOG.item("ch01.plot_sin_cos")
print("matplotlib.figure" in sys.modules, mark_as(exercise, solution(exercise.id)).status)
"""


def test_a_right_answer_is_not_blamed_for_it(tmp_path):
    done = run("-c", SCRIPT, cwd=tmp_path, env={"PYTHONPATH": str(ROOT / "tests")})
    assert done.stdout.split() == ["False", "passed"], done.stderr
