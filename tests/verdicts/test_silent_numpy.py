"""A browser's NumPy never warns. What the kit finds in its place is what NumPy says here."""

import operator

import numpy as np
import pytest
from kit import CATALOG, mark_as

from fishbook.engine.run import runner
from fishbook.engine.run.silent_numpy import with_warning
from fishbook.engine.run.surroundings import Surroundings

ZERO, ONE, HUGE, INF, NAN = (np.array([1.0, number]) for number in (0, 1, 1e300, np.inf, np.nan))
CALLS = [
    *[(function, x) for function in (np.exp, np.log, np.log1p, np.sqrt, np.sum) for x in (ZERO, -ONE, HUGE, INF, NAN)],
    *[(operator.truediv, a, b) for a in (ZERO, HUGE, INF) for b in (ZERO, 1 / HUGE, INF, NAN, 0)],
    *[(operator.pow, a, b) for a in (ZERO, -ONE, HUGE) for b in (-1, 0.5, 2)],
    (operator.sub, INF, INF),
    (operator.mul, 1e300, 1e300),
    (operator.mul, np.float64(1e300), 1e300),
    (np.full, 2, -np.inf),
    (np.array, [[np.nan]]),
    (NAN.max,),
    ((HUGE * 1e8).repeat(2).sum,),
]
ANSWERS = {
    "a function": ("ch03.sigmoid", "def sigmoid(x):\n    root = np.sqrt(x)\n    return root + 1"),
    "an operator": ("ch03.sigmoid", "def sigmoid(x):\n    x = x * 0\n    return (1 +\n        1 / x)"),
    "in place": ("ch03.sigmoid", "def sigmoid(x):\n    y = [x * 0]\n    y[0] /= y[0]\n    return y[0]"),
    "inside a stand-in": ("ch04.sigmoid_grad", "def sigmoid_grad(x):\n    s = sigmoid(x * 1e9)\n    return s / 0"),
    "an inf on purpose": ("ch03.sigmoid", "def sigmoid(x):\n    return np.where(x > 0, x, -np.inf)"),
    "silenced": ("ch03.sigmoid", "def sigmoid(x):\n    with np.errstate(all='ignore'):\n        return np.log(x)"),
    "a note": ("ch03.sigmoid", "def sigmoid(x):\n    return 1 / (1 + np.exp(-np.asarray(x, float)))"),
}


def test_each_kind_of_warning():
    for function, *arguments in CALLS:
        kinds = []
        with np.errstate(all="call", under="ignore", call=lambda kind, _, kinds=kinds: kinds.append(kind)):
            _, found = with_warning(function, *arguments)
        assert found == next(iter(kinds), None), (function, arguments)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_verdict_is_the_same_without_numpys_warnings(name, monkeypatch):
    exercise, code = CATALOG.item(ANSWERS[name][0]), ANSWERS[name][1]
    with_them, members = mark_as(exercise, code).to_json(), vars(np).copy()
    hear = Surroundings._numpy_warns
    # NumPy's own come with its flags, and the kit's with none.
    monkeypatch.setattr(Surroundings, "_numpy_warns", lambda self, kind, flags: flags or hear(self, kind, flags))
    is_changed = mark_as(exercise, code).to_json() != with_them
    assert is_changed == (name not in ("an inf on purpose", "silenced"))
    monkeypatch.setattr(runner, "IN_A_BROWSER", True)
    assert mark_as(exercise, code).to_json() == with_them
    assert all(getattr(np, name) is member for name, member in members.items())
