"""A workspace that 0.1.0 wrote: AND is solved, NAND is wrong, and OR has been reset once."""

import shutil

import pytest
from kit import ROOT, fishbook, run

WRITTEN = ROOT / "tests" / "samples" / "workspace_0.1.0"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(WRITTEN, tmp_path / "old")


def changed_in(folder):
    files = [path.relative_to(WRITTEN) for path in WRITTEN.rglob("*.*")]
    return [file.name for file in files if (folder / file).read_bytes() != (WRITTEN / file).read_bytes()]


def test_it_gets_the_same_verdicts_and_init_only_adds_to_it(old):
    assert "1 passed, 1 failed, 2 to do" in run("-m", "pytest", "exercises", cwd=old).stdout
    assert "FAILED ch02.NAND" in fishbook("hint", cwd=old).stdout
    assert fishbook("init", "--chapters", "2-3", cwd=old).stdout.startswith(
        "Wrote exercises/ch03_network.py\nWrote tox.ini\nRun"
    )
    assert "1 passed, 1 failed, 11 to do" in fishbook("check", cwd=old).stdout
    assert changed_in(old) == []


def test_reset_keeps_its_earlier_copies(old):
    chapter = old / "exercises" / "ch02_perceptron.py"
    chapter.write_bytes(mine := chapter.read_bytes() + b"\n\ndef OR(x1, x2):\n    return 0\n")
    assert fishbook("reset", "OR", cwd=old).returncode == 0
    assert (old / "exercises" / "before_reset" / "ch02.OR-2.txt").read_bytes() == mine
    assert "ch02.OR-1.txt" not in changed_in(old)
    assert "1 passed, 1 failed, 2 to do" in fishbook("check", cwd=old).stdout
