"""Show a failing check as the calls that it made, and the learner's result beside the expected one."""

import itertools
import sys
from typing import Any

import numpy as np

from fishbook.authoring.compare import Absent, Difference
from fishbook.engine.diagnose.in_values import form
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.subject import Call

MOST_CALLS = 4
MOST_NUMBERS = 30
WIDTH = 76  # with its indent, a line fits a terminal of 80 columns


def show(reference: Observation, found: list[Difference]) -> list[str]:
    calls, labels = reference.calls, list(reference.value) if isinstance(reference.value, dict) else []
    is_one_call_each = len(labels) == len(calls) > 1 and len({call.name for call in calls}) == 1
    if is_one_call_each and found and found[0].label in labels and "(" not in found[0].label:
        calls, found = [calls[labels.index(found[0].label)]], [found[0]._replace(label="")]
    lines = [_call(call) for call in calls] if len(calls) <= MOST_CALLS else []
    if found and all(label and isinstance(expected, np.ndarray) and not expected.ndim for label, _, expected in found):
        rows = [f"{label}: {row}" for label, *pair in found[:4] for row in _side_by_side(*pair)[:1]]
        return rows if "(" in found[0].label else lines + rows  # such a label is the call
    for label, yours, expected in found[:1]:
        lines += [f"{label}:"] * bool(label) + _side_by_side(yours, expected)
    return lines


def _call(call: Call) -> str:
    arguments = [_argument(arg) for arg in call.args]
    return f"{call.name}({', '.join(arguments)})"


def _argument(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.size <= 12:
        return " ".join(_numbers(value, 3, ", ").split()).replace("[ ", "[").replace(" ,", ",").replace(" ]", "]")
    if isinstance(value, np.ndarray):
        return f"<shape {value.shape}>"
    if isinstance(value, dict):
        return f"<dict of {', '.join(value)}>"
    if isinstance(value, bool | tuple | list):
        return repr(value)
    if isinstance(value, float | int | np.generic):
        return f"{value:g}"
    return "f" if callable(value) else "<made by the check>"


def _side_by_side(yours: Any, expected: Any) -> list[str]:
    for digits in (3, 6, 10):  # as few as show the difference
        left, right = _lines(yours, digits), _lines(expected, digits)
        if left != right:
            break
    else:
        left, right = _first_difference(yours, expected)
    left, right = _titled("yours     ", left), _titled("expected  ", right)
    width = max(map(len, left)) + 4
    if width + max(map(len, right)) > WIDTH:
        return left + right
    return [(a.ljust(width) + b).rstrip() for a, b in itertools.zip_longest(left, right, fillvalue="")]


def _first_difference(yours: Any, expected: Any) -> tuple[list[str], list[str]]:
    if not (isinstance(yours, np.ndarray) and isinstance(expected, np.ndarray)):
        return [form(yours)], [form(expected)]
    index = np.unravel_index(np.argmax(np.abs(yours - expected)), expected.shape)
    return [f"{yours[index]:.6g} at {list(map(int, index))}"], [f"{expected[index]:.6g}"]


def _titled(title: str, lines: list[str]) -> list[str]:
    return [(" " * len(title) if number else title) + line for number, line in enumerate(lines)]


def _lines(value: Any, digits: int) -> list[str]:
    if isinstance(value, np.ndarray) and value.size <= MOST_NUMBERS:
        return [line for line in _numbers(value, digits, " ").split("\n") if line]
    if isinstance(value, Absent):
        return ["nothing"]
    return [repr(value[:60]) if isinstance(value, str) and not value.startswith("<") else form(value)]


def _numbers(array: np.ndarray, digits: int, separator: str) -> str:
    is_tiny = bool(np.all(np.abs(array) < 1e-3))
    return np.array2string(array, WIDTH - 10, digits, not is_tiny, separator, threshold=sys.maxsize)
