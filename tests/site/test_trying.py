"""A learner's own few lines, run beside their chapter."""

import json
import math

import numpy as np
import pytest
from worker_kit import files_in, site_fixture  # noqa: F401

from fishbook.engine.run import live_output
from fishbook.site.worker import page
from fishbook.site.worker.trying import try_lines


def text_of(block):
    return f"{block['name']}:  {block['text']}" if block["kind"] == "line" else "`".join(block["text"])


@pytest.fixture
def tab(site, monkeypatch):
    """Its `tried` returns what was printed, the error and its line."""
    tab, news = site("3-4"), []
    monkeypatch.setattr(page, "_listeners", [lambda text: news.append(json.loads(text))])

    def tried(code, chapter="ch03"):
        news.clear()
        result = tab.run(try_lines, chapter=chapter, code=code)
        tab.batches = [one["printed"] for one in news]
        return "".join(tab.batches), "\n".join(map(text_of, result["blocks"])) or None, result["line"]

    tab.tried = tried
    tab.write("ch03.sigmoid", "return 1 / (1 + np.exp(-x))\n\n\nprint('not asked for')")
    tab.write("ch03.relu", "return (")
    return tab


SHOWN = {
    "sigmoid(0.0)": "np.float64(0.5)\n",
    "sigmoid(0.0)\nx = 3\nprint(x)\n'x'": "3\n'x'\n",
    "x = 3": "",
    "": "",
    "    print(1)\n    print(2)": "1\n2\n",
    "def twice(x):\n    return 2 * sigmoid(x)\n[float(twice(0)) for _ in 'ab']": "[1.0, 1.0]\n",
    "if __name__ == '__main__':\n    print(init_network()['b2'])": "[0.1 0.2]\n",
    ">>> x = np.ones((2, 1))\n    >>> x\n    array([[1.],\n           [1.]])\n    >>> -1\n    -1\nprint(2)": (
        "array([[1.],\n       [1.]])\n-1\n2\n"
    ),
    ">>> for n in 'ab':\n...     print(n)\n...": "a\nb\n",
    "import ch03_network\nch03_network.sigmoid is sigmoid": "True\n",
    "from fishbook import load_mnist\nload_mnist.__name__": "'load_mnist'\n",
    "sigmoid(np.array(-1000.0))": "RuntimeWarning: overflow encountered in exp\nnp.float64(0.0)\n",
    "import sys\nprint('<b>\\x1b', end='', file=sys.stderr)": "<b>\\x1b",
}


def test_what_is_shown(tab):
    assert {code: tab.tried(code) for code in SHOWN} == {code: (text, None, None) for code, text in SHOWN.items()}


ERRORS = {
    "x = 1\nsigmod(x)": ("Nothing is called `sigmod`. Did you mean `sigmoid`?\n2:  sigmod(x)", 2),
    "init_netwrk()": ("Did you mean `init_network`?", 1),
    "x = 1\ntotal": ("Nothing is called `total` here. The variables are: x.", 2),
    "print(1)\nx = (": ("Python cannot read this line", 2),
    "x = 1\nprint（x）": ("full-width", 2),
    "\n\nsoftmax(1)": ("softmax still has the stub's `raise` line", 3),
    "relu(1)": ("ch03.relu:61:  return (", 1),
    "sigmoid([1, 2])": ("ch03.sigmoid:45:  return 1 / (1 + np.exp(-x))", 1),
    "a = np.ones((2, 3))\na @ a": ("(2, 3)", 2),
    "class A:\n    def f(self): ...\nA().f(1)": ("This call does not fit the function", 3),
    "input()": ("Nothing can be typed in", 1),
    "x = 1\nexit()": ("exit() ended your lines here.", 2),
    "raise KeyboardInterrupt": ("KeyboardInterrupt", 1),
    "def f():\n    f()\nf()": ("calls itself without end", 2),
    "import nowhere\nnowhere.x": ("No module named 'nowhere'", 2),
    "numerical_diff": ("from ch04_learning import numerical_diff", 1),
    "class A:\n    def __repr__(self):\n        return 1 / 0\nA()": ("zero", 3),
    "import os\nos.chmod('.', 0o777)\nos.symlink('a', 'b')": ("Checks do not allow changing files", None),
}


def test_an_error_is_explained(tab):
    for code, (words, its_line) in ERRORS.items():
        printed, error, line = tab.tried(code)
        assert words in error and line == its_line, code
        assert not printed and "Traceback" not in error and "__" not in error, code


def test_nothing_stands_in_for_an_earlier_exercise(tab):
    tab.write("ch03.sigmoid", "return 7")
    tab.write("ch04.sigmoid_grad", "return sigmoid(x)")
    assert tab.tried("sigmoid_grad(0)", "ch04") == ("7\n", None, None)
    tab.texts["ch03.sigmoid"] = ""
    tab.write("ch03.softmax", "return sigmoid(x)")
    assert "`sigmoid`" in tab.tried("softmax(0)")[1]


def test_a_script_in_the_file_is_waited_for_only_if_the_lines_need_it(tab):
    tab.write("ch03.softmax", "return x\n\n\nwhile True:\n    pass\n\n\nTABLE = [n for n in range(3)]")
    assert tab.tried("TABLE") == ("[0, 1, 2]\n", None, None)


def test_output_comes_in_batches_and_is_cut_off(tab):
    printed, error, _ = tab.tried("for n in range(100_000):\n    print(n)")
    assert printed.startswith("0\n1\n") and printed.endswith("\nOnly the first 20,000 characters are shown.\n")
    assert len(printed) < 20_100 and len(tab.batches) < 100 and not error


def test_the_last_lines_before_a_long_loop_are_sent_while_it_runs(tab, monkeypatch):
    monkeypatch.setattr(live_output, "SECONDS_BETWEEN_BATCHES", 0.01)
    waiting = "import sys\ndef f():\n    print(1)\n    print(2)\n    while sys.stdout.text:\n        pass\nf()"
    assert tab.tried(waiting) == ("1\n2\n", None, None)


def test_each_run_has_other_random_numbers(tab):
    assert tab.tried("np.random.rand()") != tab.tried("np.random.rand()")


def test_the_lines_leave_nothing_behind(tab):
    before = tab.verdicts(), np.linalg.norm, np.exp, math.sqrt, np.get_printoptions(), np.geterr()
    files = files_in(tab.files.workspace.folder.parent)
    lines = [
        "import math, os, ch03_network",
        "np.linalg.norm = np.exp = math.sqrt = ch03_network.sigmoid = None",
        "np.set_printoptions(precision=1); np.seterr(all='raise')",
        "open('ch03_network.py', 'w').write('gone'); open('new.txt', 'w'); os.remove('ch04_learning.py')",
        "print('done')",
    ]
    assert tab.tried("\n".join(lines)) == ("done\n", None, None)
    assert files_in(tab.files.workspace.folder.parent) == files
    tab.write("ch03.sigmoid", "return 1 / (1 + np.exp(-x))")
    assert (tab.verdicts(), np.linalg.norm, np.exp, math.sqrt, np.get_printoptions(), np.geterr()) == before
