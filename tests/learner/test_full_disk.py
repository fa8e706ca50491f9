"""When a write fails, a file is whole or absent, and the error is one line."""

import os
import shlex
import subprocess
import sys

import pytest
from kit import fishbook, solve
from shell import files_of_at_most, typed

needs_limits = pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def on_a_full_disk(*args, cwd):
    # Python would leave its own compiled files cut off.
    return fishbook(*args, cwd=cwd, preexec_fn=files_of_at_most(6144), env={"PYTHONDONTWRITEBYTECODE": "1"})


def is_one_line(done, words):
    return done.returncode != 0 and done.stderr.count("\n") == 1 and words in done.stderr


@needs_limits
def test_init_writes_whole_files_and_a_rerun_adds_the_rest(tmp_path):
    fishbook("init", "whole", cwd=tmp_path)
    assert is_one_line(on_a_full_disk("init", "cut", cwd=tmp_path), "cannot be written")
    assert files_in(tmp_path / "cut").items() < files_in(tmp_path / "whole").items()
    assert fishbook("init", "cut", cwd=tmp_path).returncode == 0
    assert files_in(tmp_path / "cut") == files_in(tmp_path / "whole")


def test_init_mends_empty_and_cut_off_files_but_no_work(workspace):
    whole = files_in(workspace)
    work = {
        "exercises/ch01_numpy.py": whole["exercises/ch01_numpy.py"][:1000] + b"#" * 24,
        "exercises/ch05_backprop.py": whole["exercises/ch05_backprop.py"].partition(b"class Affine")[0],
        "tox.ini": b"[tox]\n",
    }
    damage = {
        "exercises/ch02_perceptron.py": b"",
        "exercises/ch04_learning.py": whole["exercises/ch04_learning.py"][:4096],
        "exercises/fishbook.toml": b"",
    }
    for name, data in (work | damage).items():
        (workspace / name).write_bytes(data)
    assert fishbook("init", "--chapters", "1-5", cwd=workspace).stdout.count("Wrote") == 3
    assert files_in(workspace) == whole | work


@needs_limits
def test_reset_plot_and_train_change_nothing(workspace):
    solve(workspace, "1-5")
    assert fishbook("plot", "gates", "--save", "earlier.png", cwd=workspace).returncode == 0
    before = files_in(workspace)
    for command in (
        "reset ch05.Affine",
        "plot gates --save earlier.png",
        "plot gates --save new.png",
        "train ch05 --steps 5 --save curves.png",
    ):
        done = on_a_full_disk(*command.split(), cwd=workspace)
        assert is_one_line(done, "cannot be written"), done.stderr
        assert files_in(workspace) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("rest", "words"),
    [("check >/dev/full", "No space"), ("--help >/dev/full", "No space"), ("check >&-", "closed")],
)
def test_output_that_cannot_be_written(workspace, rest, words):
    done = typed(f"{shlex.quote(sys.executable)} -m fishbook {rest}", workspace, {"PYTHONUNBUFFERED": ""})
    assert is_one_line(done, words), done.stderr


@pytest.mark.skipif(os.name == "nt", reason="no file can have this name")
def test_the_name_of_a_file_that_cannot_be_used_stays_text(tmp_path):
    (tmp_path / "\x1b[2J" / "exercises" / "ch01_numpy.py").mkdir(parents=True)
    done = fishbook("init", "\x1b[2J", cwd=tmp_path)
    assert is_one_line(done, "\\x1b[2J/exercises/ch01_numpy.py: Is a directory"), done.stderr


def test_a_pipe_that_nobody_reads(workspace):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "fishbook", "check"]
    with open(writing, "wb") as pipe:
        done = subprocess.run(command, cwd=workspace, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "")
