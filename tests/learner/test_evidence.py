"""The example under a failure: its call can be typed in again, and its difference can be seen."""

import numpy as np
import pytest

from fishbook.authoring.compare import Difference
from fishbook.engine.diagnose import evidence
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.subject import Call
from fishbook.report.example import Example


def example(yours, expected, *arguments):
    calls = [Call("f", arguments, False, False)] if arguments else []
    found = [Difference("", np.array(yours), np.array(expected))]
    return Example.of(evidence.show(Observation(calls=calls), found))


def rows(example, width=80):
    return [line.text for line in example.lines(width)]


@pytest.mark.parametrize("number", [1e-300, -2.5e-9, 1 / 3, 1.0000000001, 123456789.125, 1e200, 2.0, -np.inf, 7])
def test_a_call_can_be_typed_in_again(number):
    [call] = example(0, 1, np.array([[number]]), number).above
    assert eval(str(call), {"f": lambda *arguments: arguments, "np": np}) == ([[number]], number)


@pytest.mark.parametrize(
    ("yours", "expected", "shown"),
    [
        ([0.25, 0.5], [0.25, 0.75], ["[0.25 0.5 ]", "[0.25 0.75]"]),
        ([1.0, 0.0], [1.0, 3e-12], ["[1. 0.]", "[1.     3.e-12]"]),
        ([0.333], [1 / 3], ["[0.333]", "[0.333333]"]),
        ([1.0], [1 + 2**-52], ["[1.]", "[1.0000000000000002]"]),
        ([1e30], [1.00001e30], ["[1.e+30]", "[1.00001e+30]"]),
        ([np.nan, np.inf], [1.0, 2.0], ["[nan inf]", "[1. 2.]"]),
    ],
)
def test_a_difference_is_visible_at_any_size(yours, expected, shown):
    found = example(yours, expected)
    assert found.yours + found.expected == shown


def test_a_large_result_is_shown_where_it_differs():
    expected = np.arange(600).reshape(2, 3, 100)
    yours = expected.copy()
    yours[1, 2, 57] = 0
    assert rows(example(yours, expected)) == [
        "    result[1, 2, 56:60] (the whole has shape (2, 3, 100)):",
        "    yours     [556   0 558 559]    expected  [556 557 558 559]",
    ]


@pytest.mark.parametrize("noise", [1e-15, -1e-15])
def test_rounding_noise_changes_no_example(noise):
    yours, expected = np.zeros(40), np.ones(40)
    yours[1:3], expected[2] = [0.0125 + noise, noise], 0.5
    expected[30] += noise
    found = example(yours, expected)
    assert found.yours + found.expected == ["[0.    0.013 0.    0.   ]", "[1.  1.  0.5 1. ]"]


def test_on_a_phone_a_wide_row_goes_on_below_its_first_number():
    numbers = np.array([-12.5, 0.125, 3.0, 4.25, -5.0, 6.0, 7.75])
    assert rows(example(numbers, -numbers), width=40)[:4] == [
        "    yours",
        "      [-12.5     0.125   3.      4.25",
        "        -5.      6.      7.75 ]",
        "    expected",
    ]
