"""`fishbook grade` refuses a sandbox that opens too little or too much."""

import sys

import pytest
from kit import fishbook, solution

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

# Python runs this as it starts, so it reaches the process that makes the sandbox.
SITECUSTOMIZE = """
import sys
if "fishbook.sandbox.template" in sys.orig_argv:
    from fishbook.sandbox import landlock
    restrict = landlock.restrict
    def without(word):
        return lambda rights, rules: restrict(rights, {path: rules[path] for path in rules if word not in str(path)})
    landlock.restrict = FAULT
"""


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("without('site-packages')", "A right answer cannot import numpy.fft"),
        ("without('datasets')", "A right answer cannot read the data in"),
        ("without('/fishbook-')", "A right answer cannot use its scratch folder"),
        ("lambda *_: None", "Students' code can read your files"),
    ],
)
def test_nobody_is_graded_in_a_faulty_sandbox(tmp_path, fault, words):
    (tmp_path / "class/ann").mkdir(parents=True)
    (tmp_path / "class/ann/gates.py").write_text("import numpy as np\n" + solution("ch02.AND"))
    (tmp_path / "fault").mkdir()
    (tmp_path / "fault/sitecustomize.py").write_text(SITECUSTOMIZE.replace("FAULT", fault))
    environment = {"PYTHONPATH": str(tmp_path / "fault")}
    done = fishbook("grade", "class", "--out", "out", "--chapters", "2", cwd=tmp_path, env=environment)
    assert done.returncode == 2 and "Nobody was graded" in done.stderr and words in done.stderr, done.stderr
    assert not list(tmp_path.glob("out/results/*"))
