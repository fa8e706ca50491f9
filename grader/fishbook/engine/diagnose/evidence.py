"""Show a failing check as the calls that it made, and the learner's result beside the expected one."""

import itertools
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from fishbook.authoring import Words, listed, say
from fishbook.authoring.compare import Absent, Difference
from fishbook.engine.diagnose.forms import form_of
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.subject import Call

MOST_CALLS = 4
MOST_NUMBERS = 30
WIDTH = 76  # with its indent, a line fits a terminal of 80 columns
TITLE_WIDTH = 10
YOURS, EXPECTED = say("yours"), say("expected")


def show(reference: Observation, found: list[Difference]) -> list[Words]:
    calls, labels = reference.calls, list(reference.value) if isinstance(reference.value, dict) else []
    is_one_call_each = len(labels) == len(calls) > 1 and len({call.name for call in calls}) == 1
    if is_one_call_each and found and found[0].label in labels and "(" not in found[0].label:
        calls, found = [calls[labels.index(found[0].label)]], [found[0]._replace(label="")]
    lines = [_call(call) for call in calls] if len(calls) <= MOST_CALLS else []
    if not found:
        return lines
    if all(label and isinstance(expected, np.ndarray) and not expected.ndim for label, _, expected in found):
        rows: list[Words] = [
            say("{label}: {values}", label=label, values=_side_by_side(yours, expected)[0])
            for label, yours, expected in found[:4]
        ]
        return rows if "(" in found[0].label else lines + rows  # such a label is the call
    label, yours, expected = found[0]
    if label:
        lines.append(say("{label}:", label=label))
    return lines + _side_by_side(yours, expected)


def _call(call: Call) -> Words:
    return say("{name}({arguments})", name=call.name, arguments=listed(map(_argument, call.args)))


def _argument(value: Any) -> Words:
    if isinstance(value, np.ndarray) and value.size <= 12:
        return " ".join(_numbers(value, 3, ", ").split()).replace("[ ", "[").replace(" ,", ",").replace(" ]", "]")
    if isinstance(value, np.ndarray):
        return say("<shape {shape}>", shape=str(value.shape))
    if isinstance(value, dict):
        return say("<dict of {keys}>", keys=listed(value))
    if isinstance(value, bool | tuple | list):
        return repr(value)
    if isinstance(value, float | int | np.generic):
        return f"{value:g}"
    return "f" if callable(value) else say("<made by the check>")


def _side_by_side(yours: Any, expected: Any) -> list[Words]:
    for digits in (3, 6, 10):  # as few as show the difference
        left, right = _lines(yours, digits), _lines(expected, digits)
        if left != right:
            break
    else:
        left, right = _first_difference(yours, expected)
    left, right = _titled(YOURS, left), _titled(EXPECTED, right)
    width = _width(left) + 4
    if width + _width(right) > WIDTH:
        return [*left, *right]
    return [_columns(a, width, b) if b else a for a, b in itertools.zip_longest(left, right, fillvalue="")]


def _first_difference(yours: Any, expected: Any) -> tuple[Sequence[Words], Sequence[Words]]:
    if not (isinstance(yours, np.ndarray) and isinstance(expected, np.ndarray)):
        return [form_of(yours).caption], [form_of(expected).caption]
    index = np.unravel_index(np.argmax(np.abs(yours - expected)), expected.shape)
    number = say("{number} at {index}", number=f"{yours[index]:.6g}", index=str(list(map(int, index))))
    return [number], [f"{expected[index]:.6g}"]


def _titled(title: Words, lines: Sequence[Words]) -> list[Words]:
    return [_columns("" if number else title, TITLE_WIDTH, line) for number, line in enumerate(lines)]


def _columns(left: Words, width: int, right: Words) -> Words:
    return say("{left:{width}}{right}", left=left, width=width, right=right)


def _width(lines: Sequence[Words]) -> int:
    return max(len(str(line)) for line in lines)


def _lines(value: Any, digits: int) -> Sequence[Words]:
    if isinstance(value, np.ndarray) and value.size <= MOST_NUMBERS:
        return [line for line in _numbers(value, digits, " ").split("\n") if line]
    if isinstance(value, Absent):
        return [say("nothing")]
    return [repr(value[:60]) if isinstance(value, str) and not value.startswith("<") else form_of(value).caption]


def _numbers(array: np.ndarray, digits: int, separator: str) -> str:
    is_tiny = bool(np.all(np.abs(array) < 1e-3))
    return np.array2string(array, WIDTH - TITLE_WIDTH, digits, not is_tiny, separator, threshold=sys.maxsize)
