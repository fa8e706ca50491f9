"""Whatever went wrong, the verdict starts with the cause, and fits a terminal of 80 by 24."""

import random

import pytest
from kit import CATALOG, WRITTEN, mark_as
from rich.cells import cell_len
from typed_mistakes import typed

from fishbook import report
from fishbook.engine.diagnose import wrong_answers
from fishbook.report.bugs import bugs_in

MISTAKES_EACH = 2
ROWS_BELOW = 7  # a blank line, what was not checked, the tally, the next command, pytest's last word and the prompt


def shown(result, monkeypatch, columns=80, verbose=False):
    monkeypatch.setenv("COLUMNS", str(columns))
    return [line.text for line in report.folded(report.details(result, report.Style(verbose)))]


def rows_filled(lines):
    return sum(-(-cell_len(line) // 80) or 1 for line in lines)


@pytest.mark.parametrize("exercise", WRITTEN, ids=str)
def test_a_mistake_prints_one_block_that_fits(exercise, monkeypatch):
    wrong_answers.load_mistakes(exercise.chapter)
    mistakes = list(exercise.mistakes)
    random.Random(exercise.id).shuffle(mistakes)
    results = ((mistake, mark_as(exercise, typed(exercise, mistake))) for mistake in mistakes)
    seen = 0
    for mistake, result in results:
        lines = shown(result, monkeypatch)
        assert rows_filled(lines) <= 24 - ROWS_BELOW and max(map(len, lines)) <= 80
        assert max(map(len, shown(result, monkeypatch, columns=40))) <= 40
        # With lines to look at, the kit has a closer cause for a few.
        if mistake.cause.name in {check.mistake for check in result.checks}:
            assert len(bugs_in(result)) == 1
            assert str(bugs_in(result)[0].cause.message).startswith(lines[1].strip())
            if (seen := seen + 1) == MISTAKES_EACH:
                break
    assert seen


CRASHES = {
    "a long error": "raise ValueError('many words ' * 500)",
    "an error of many lines": "raise ValueError('a\\n' * 500)",
    "wide characters": "print('值' * 300); raise ValueError('错误' * 500)  # " + "注释" * 200,
    "a long line": "return " + " + ".join(["input_data"] * 200) + " + input_data.T",
    "a long name": "return " + "n" * 900,
    "much output": "print('\\t\\x1b[2J' * 99 + '\\n' * 99); print(*range(99), sep='\\n'); return input_data",
    "output and a crash": "print(*range(99), sep='\\n'); return input_data @ input_data[..., :1]",
    "a huge result": "return np.full((300, 300), 1e300)",
    "many axes": "return np.zeros((1,) * 30)",
    "text": "return 'word ' * 999",
    "a syntax error": "return (input_data" + ", 1" * 300,
    "recursion": "return im2col(input_data, filter_h, filter_w)",
}


@pytest.mark.parametrize("line", CRASHES.values(), ids=CRASHES)
def test_a_crash_fits_too(line, monkeypatch):
    code = f"def im2col(input_data, filter_h, filter_w, stride=1, pad=0):\n    {line}\n"
    lines = shown(mark_as(CATALOG.item("ch07.im2col"), code), monkeypatch)
    assert lines[0].startswith("FAILED") and rows_filled(lines) <= 24 - ROWS_BELOW
    assert sum("Should hold: " in line for line in lines) == 1


def test_what_is_cut_is_mentioned_and_verbose_shows_it(monkeypatch):
    code = "def relu(x):\n    print(*range(100, 112), sep='\\n')\n    return x"
    result = mark_as(CATALOG.item("ch03.relu"), code)
    short, whole = shown(result, monkeypatch), shown(result, monkeypatch, verbose=True)
    assert "    100" in short and "    111" not in short and "    111" in whole
    assert short[-1] == "  Your code printed more.  To see all, add --verbose."
    assert "  Should also hold: the array may have any shape" in whole and "--verbose" not in whole[-1]


def test_bugs_on_different_lines_are_told_apart(monkeypatch):
    code = """
    class simpleNet:
        def __init__(self):
            self.W = np.random.randn(2, 3)

        def predict(self, x):
            return x @ weights

        def loss(self, x, t):
            return cross_entropy_error(softmax(x @ self.W), target)
    """
    lines = shown(mark_as(CATALOG.item("ch04.simpleNet"), code), monkeypatch)
    assert lines[0] == "FAILED ch04.simpleNet    mine.py:9    book 4.4.2"
    assert [line.split()[0] for line in lines if " |   " in line] == ["9", "12"]
    assert sum("Should hold: " in line for line in lines) == 2


def test_more_bugs_than_fit_are_counted(monkeypatch):
    methods = {"predict": "x", "loss": "x, t", "accuracy": "x, t", "gradient": "x, t", "numerical_gradient": "x, t"}
    exercise = CATALOG.item("ch04.TwoLayerNet")
    code = wrong_answers.reference_code(exercise).partition("    def predict")[0]
    code += "".join(f"    def {name}(self, {takes}):\n        return no_{name}\n" for name, takes in methods.items())
    result = mark_as(exercise, code)
    assert shown(result, monkeypatch)[-1] == "  There are 3 more problems.  To see all, add --verbose."
    assert all(f"no_{name}" in "".join(shown(result, monkeypatch, verbose=True)) for name in methods)
