"""fishbook reset: one stub comes back, every other byte stays, and nothing is lost."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import CATALOG, definition_in, fishbook, solution, write_answer

from fishbook.basics.errors import FishbookError
from fishbook.workspace import reset, stubs
from fishbook.workspace.folder import Workspace

SIGMOID = CATALOG.item("ch03.sigmoid")
FRESH = stubs.stub_text(SIGMOID.chapter, CATALOG.chapters)
STUB = definition_in(FRESH, "sigmoid")
MINE = "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))  # 我的答案"


def file_with(code):
    """Chapter 3 with this in the place of sigmoid, between neighbours that have been worked on."""
    relu = "# 关于 relu\n@np.vectorize\ndef relu(x):\n    return max(x, 0)   "
    return FRESH.replace(definition_in(FRESH, "relu"), relu).replace(STUB, f"# 笔记：S 形\n{code}")


def after_reset(text):
    return reset.with_stub(text.encode(), SIGMOID, FRESH).decode()


@pytest.mark.parametrize("chapter", CATALOG.chapters, ids=lambda chapter: chapter.id)
def test_resetting_each_answer_gives_the_fresh_file(chapter):
    fresh = stubs.stub_text(chapter, CATALOG.chapters)
    for exercise in chapter.exercises:
        stub = definition_in(fresh, exercise.name)
        for text in (fresh, fresh.replace(stub, solution(exercise.id)), fresh.replace(f"\n\n{stub}\n", "")):
            assert reset.with_stub(text.encode(), exercise, fresh).decode() == fresh


SAVED_AS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "GBK": lambda text: f"# coding: gbk\n{text}".replace("\n", "\r\n").encode("gbk"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "odd separators": lambda text: f"# \x0c \u2028 \x1c\n\x0c\n{text}".encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 5).encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_the_file_keeps_its_form(save):
    assert reset.with_stub(save(file_with(MINE)), SIGMOID, FRESH) == save(file_with(STUB))


ANSWERS = {
    "decorated": f"@np.vectorize\n# why\n@(\n    cache\n)\n{MINE}",
    "comments in it": "def sigmoid(x):\n# old\n    return x\n\n    # return -x",
    "one line": "def sigmoid(x): return x",
    "lambda": "sigmoid = lambda x: (\n    x)",
    "wrapped afterwards": f"{MINE}\nsigmoid = np.vectorize(sigmoid)",
    "twice": f"{MINE}\n{MINE}",
    "other case": "def Sigmoid(x):\n    return x",
    "no colon": "def sigmoid(x)\n    return x",
    "no body": "def sigmoid(x):",
    "open bracket": "def sigmoid(x):\n    return 1 / (1 + np.exp(-x)",
    "open docstring": 'def sigmoid(x):\n    """Smooth.\n    return x',
    "full-width colon": "def sigmoid（x）：\n    return x",
    "text at the left edge": 'def sigmoid(x):\n    """\nSmooth.\n"""\n    return x +',
    "return at the left edge": "def sigmoid(x):\n    y = x\nz = y\nreturn z",
    "a line at the left edge": "def sigmoid(x):\n    y = x\nz = y\n    return z",
}


@pytest.mark.parametrize("code", ANSWERS.values(), ids=ANSWERS)
def test_any_answer_is_replaced_whole(code):
    assert after_reset(file_with(code)) == file_with(STUB)


NEIGHBOURS = {
    "a helper": "\ndef helper(x):\n    return x",
    "a constant": "\nLIMIT = 3",
    "a script that reuses the name": "\nsigmoid = [1, 2]",
    "a broken line": "\nprint(sigmoid(1)",
    "a broken helper": "\n\n\ndef helper(x)\n    return x",
    "a comment": "\n# def sigmoid(x):\n#     return x",
    "a string": '\n"""\ndef sigmoid(x):\n    return x\n"""',
}


@pytest.mark.parametrize("neighbour", NEIGHBOURS.values(), ids=NEIGHBOURS)
def test_what_follows_is_left_alone(neighbour):
    assert after_reset(file_with(MINE + neighbour)) == file_with(STUB + neighbour)


@pytest.mark.parametrize("indent", [" ", "    "])
def test_an_exercise_that_slipped_into_this_one_is_kept(indent):
    slipped = f"\n\n\n{indent}def relu(x):\n{indent}    return x * (x > 0)\n"
    assert after_reset(MINE + slipped) == STUB + slipped


def test_a_misspelt_definition_stays_beside_the_new_stub():
    misspelt = MINE.replace("sigmoid", "sigmiod")
    assert after_reset(FRESH.replace(STUB, misspelt)) == FRESH.replace(STUB, f"{STUB}\n\n\n{misspelt}")


def test_a_blank_file_gets_its_imports_back_too():
    assert after_reset("\n") == FRESH


@pytest.mark.parametrize("code", ["a = 1; sigmoid = lambda x: x", "if True:\n    def sigmoid(x):\n        return x"])
def test_an_answer_that_is_tangled_with_other_code_is_refused(code):
    with pytest.raises(FishbookError, match="among other code"):
        after_reset(file_with(code))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(len("def sigmoid("), len(solution("ch03.sigmoid"))))
def test_an_answer_may_break_off_anywhere(length):
    assert after_reset(file_with(solution("ch03.sigmoid")[:length].rstrip())) == file_with(STUB)


def test_the_command_keeps_every_version(workspace):
    path = workspace / "exercises" / SIGMOID.chapter.file_name
    versions = []
    for number in (1, 2):
        write_answer(workspace, SIGMOID.id, f"{MINE} {number}")
        versions.append(path.read_bytes())
        done = fishbook("reset", "sigmoid", cwd=workspace)
        assert done.returncode == 0 and f"exercises/before_reset/ch03.sigmoid-{number}.txt" in done.stdout
    assert "Nothing was changed" in fishbook("reset", "sigmoid", cwd=workspace).stdout
    assert [copy.read_bytes() for copy in sorted((path.parent / reset.COPIES).iterdir())] == versions
    assert path.read_text(encoding="utf-8") == FRESH


def test_an_item_with_no_code_is_refused(workspace):
    with pytest.raises(FishbookError, match="no code of its own"):
        reset.reset(Workspace(workspace / "exercises"), CATALOG.item("ch03.mnist"))


def test_a_file_that_cannot_be_read_is_refused():
    with pytest.raises(FishbookError, match="UTF-8.*Nothing was changed"):
        reset.with_stub(file_with(MINE).encode("utf-16"), SIGMOID, FRESH)


def test_comments_in_another_encoding_keep_their_bytes():
    comment, clean = "# 激活函数\n".encode("gbk"), file_with(MINE).encode()
    assert reset.with_stub(comment + clean, SIGMOID, FRESH) == comment + reset.with_stub(clean, SIGMOID, FRESH)


def test_a_write_that_fails_changes_nothing(workspace, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "The file is in use")

    write_answer(workspace, SIGMOID.id, MINE)
    folder = workspace / "exercises"
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(FishbookError, match="in use"):
        reset.reset(Workspace(folder), SIGMOID)
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_a_link_and_its_permissions_are_kept(workspace):
    write_answer(workspace, SIGMOID.id, MINE)
    link = workspace / "exercises" / SIGMOID.chapter.file_name
    real = link.rename(workspace / "synced.py")
    real.chmod(0o640)
    link.symlink_to(real)
    reset.reset(Workspace(link.parent), SIGMOID)
    assert link.is_symlink() and real.read_text(encoding="utf-8") == FRESH and real.stat().st_mode & 0o777 == 0o640
