"""The commands in the README and in the learner's and contributor's pages, run as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from kit import ROOT, run, solve

from fishbook import stubs
from fishbook.engine import catalog


def commands(page):
    return [shlex.split(line) for line in re.findall(r"(?m)^ *\$ (.*)", (ROOT / page).read_text(encoding="utf-8"))]


@pytest.fixture
def clone(tmp_path):
    """A copy of the project, with fresh stubs in place of any work that was done in this one."""
    copy = shutil.copytree(ROOT, tmp_path / "鱼 book", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for chapter in catalog.chapters():
        stub = stubs.stub_text(chapter, catalog.chapters())
        (copy / "exercises" / chapter.file_name).write_text(stub, encoding="utf-8")
    return copy


def test_the_readmes_first_command_sets_up_and_prints_what_the_readme_shows(clone):
    shown = re.search(r"(?s)```text\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"))[1]
    done = run("start.py", cwd=clone, timeout=600)
    assert done.returncode == 1
    assert re.sub(r"\((py|python)\S* start", "(python3 start", done.stdout).endswith(shown)
    assert [path.read_bytes().isascii() for path in clone.glob(".venv/[Ll]ib/**/*fishbook*.pth")] == [True]
    (clone / "mine.py").write_text("from fishbook import load_mnist\nprint(load_mnist()[1][1][:3])")
    assert run("start.py", "mine.py", cwd=clone).stdout == "[7 2 1]\n"
    done = run("start.py", "hint", "AND", cwd=clone)
    assert (done.returncode, "Setting up" in done.stdout, "Hint 1 of 3" in done.stdout) == (0, False, True)


def test_the_learners_page(tmp_path):
    folder = tmp_path
    for program, *arguments in commands("docs/learners.md"):
        if program == "cd":
            folder /= arguments[0]
            (folder / "my_notes").mkdir()
            (folder / "my_notes" / "activations.py").write_text("def relu(x):\n    return x * (x > 0)\n")
        elif arguments == ["watch"]:
            assert "TO DO ch01.squared_difference" in first_screen_of_watch(folder)
            solve(folder, "1-5")
        else:
            done = run("-m", program, *arguments, cwd=folder, env={"MPLBACKEND": "agg"})
            assert done.returncode == 0, (arguments, done.stdout, done.stderr)
            if arguments[0] == "reset":
                solve(folder, "1-5")


def first_screen_of_watch(folder):
    command, environment = [sys.executable, "-m", "fishbook", "watch"], os.environ | {"PYTHONUNBUFFERED": "1"}
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, **options) as watch:
        try:
            return next(line for line in watch.stdout if "TO DO" in line)
        finally:
            watch.terminate()


def test_the_contributors_page(clone):
    listed = commands("docs/contributors.md")
    assert listed
    for _, *arguments in listed:
        done = run(*arguments, cwd=clone)
        assert done.returncode == 0, (arguments, done.stdout, done.stderr)


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
