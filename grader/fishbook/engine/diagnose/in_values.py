"""Causes that show in the values alone, whatever the exercise."""

import itertools
import math
from typing import Any

import numpy as np

from fishbook.authoring import Cause
from fishbook.authoring.compare import Absent, Difference, close, same
from fishbook.engine.run.subject import Call


def recognise(found: list[Difference], calls: list[Call], tolerance: float) -> Cause | None:
    """A cause that accounts for the wrong values exactly."""
    label, yours, expected = found[0]
    what = f"Your {label}" if label else "Your result"
    if isinstance(yours, Absent):
        return Cause("missing-key", f"The dict has no {label}. Its keys are: {', '.join(yours.keys[:12]) or 'none'}.")
    if not isinstance(yours, np.ndarray) or not isinstance(expected, np.ndarray) or not np.isfinite(yours).all():
        return None
    for first, second in itertools.combinations(found[:8], 2):
        is_crossed = same(first.yours, second.expected, tolerance) and same(second.yours, first.expected, tolerance)
        if is_crossed and not _is_count(first.expected):
            return Cause("pair-swapped", f"Your {first.label} and {second.label} have changed places.")
    for call in calls:
        if any(isinstance(arg, np.ndarray) and arg.size > 1 and close(yours, arg, 1e-12) for arg in call.args):
            return Cause(
                "input-returned",
                f"{what} is just what {call.name} was given. Do you return the right variable, and is it a new array?",
            )
    if expected.ndim > 1 and close(yours.T, expected, tolerance):
        return Cause(
            "transposed", f"{what} is transposed: its rows should be its columns. Check each .T and the order."
        )
    if yours.shape != expected.shape:
        return _same_values(what, yours, expected, tolerance)
    return None if _is_count(expected) else _arithmetic(what, yours, expected, calls, tolerance)


def _is_count(value: Any) -> bool:
    """One 0, 1 or other whole number is too little to go on."""
    return isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind == "i"


def describe(found: list[Difference]) -> Cause:
    """What is plain to see, when nothing says why."""
    label, yours, expected = found[0]
    what = f"Your {label}" if label else "Your result"
    if yours is None:
        return Cause("nothing-returned", f"{what} is None. Does every way through the function end in a `return`?")
    if isinstance(yours, np.ndarray) and not np.isfinite(yours).all():
        return Cause("not-finite", f"{what} holds NaN or inf.")
    if form(yours) != form(expected):
        name = "wrong-shape" if isinstance(yours, np.ndarray) and isinstance(expected, np.ndarray) else "wrong-form"
        return Cause(name, f"{what} is {form(yours)}, but it should be {form(expected)}.")
    if isinstance(yours, np.ndarray) and yours.size > 1 and not yours.any():
        return Cause("all-zeros", f"{what} is all zeros. Is it ever filled in, and is nothing subtracted from itself?")
    if _is_count(expected) and expected in (0, 1) and yours not in (0, 1):
        return Cause("not-zero-or-one", f"{what} is neither 0 nor 1. Does the last step compare a total with 0?")
    return Cause(None, f"{what} differs from the expected one. Try the docstring's example, and print each step.")


def form(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return {0: "one number", 1: f"{value.size} numbers, of shape {value.shape}"}.get(
            value.ndim, f"of shape {value.shape}"
        )
    if isinstance(value, list):
        return f"a tuple or list of {len(value)}"
    if isinstance(value, str):
        return f"of type {value[1:-1]}" if value.startswith("<") else "text"
    return "a dict" if isinstance(value, dict) else "None"


def _same_values(what: str, yours: np.ndarray, expected: np.ndarray, tolerance: float) -> Cause | None:
    if yours.size == expected.size and close(yours.reshape(expected.shape), expected, tolerance):
        name = "shape-only-broadcasts" if yours.squeeze().shape == expected.squeeze().shape else "wrong-shape"
    elif yours.size and expected.size and _broadcast_close(yours, expected, tolerance):
        name = "shape-only-broadcasts"
    else:
        return None
    return Cause(name, f"{what} has the right values, but it is {form(yours)} and should be {form(expected)}.")


def _broadcast_close(yours: np.ndarray, expected: np.ndarray, tolerance: float) -> bool:
    try:
        yours, expected = np.broadcast_arrays(yours, expected)
    except ValueError:
        return False
    return close(yours, expected, tolerance)


def _arithmetic(
    what: str, yours: np.ndarray, expected: np.ndarray, calls: list[Call], tolerance: float
) -> Cause | None:
    if close(-yours, expected, tolerance):
        return Cause("sign-flipped", f"{what} has the right size but the opposite sign. Look at each minus.")
    if (yours.any() or yours.dtype.kind == "i") and expected.size > 1 and np.array_equal(yours, np.trunc(expected)):
        return Cause("truncated-to-integers", f"{what} has lost its decimals. Is it stored in an array of integers?")
    wrong = np.flatnonzero(~np.isclose(yours, expected, rtol=tolerance, atol=0))
    if expected.ndim == 1 and len(wrong) == 2 and close(yours[wrong[::-1]], expected[wrong], tolerance):
        return Cause("pair-swapped", f"{what} has the right values, but items {wrong[0]} and {wrong[1]} are swapped.")

    if close(yours, expected, min(20 * tolerance, 0.005)) and tolerance > 1e-9:
        advice = "Is something rounded, or is a constant or a step too rough?"
        return Cause("imprecise", f"{what} is close, but not close enough. {advice}")
    largest = np.abs(expected).argmax()
    factor = float(yours.flat[largest]) / float(expected.flat[largest] or math.inf)
    if factor == 0 or not close(yours, expected * factor, tolerance):
        return None
    size = max(abs(factor), 1 / abs(factor))
    off = f"{what} is {size:.4g} times too {'large' if abs(factor) > 1 else 'small'}"
    off += ", and has the opposite sign" * (factor < 0)
    batch_sizes = {len(arg) for call in calls[-2:] for arg in call.args if isinstance(arg, np.ndarray) and arg.ndim > 1}
    if any(math.isclose(size, batch, rel_tol=tolerance) for batch in batch_sizes if batch > 2):
        return Cause("factor-batch-size", f"{off}, which is the batch size. Should this be a sum or a mean?")
    if math.isclose(size, 2, rel_tol=tolerance):
        return Cause("factor-two", f"{off}. Look for a 2 or a 0.5 that is missing, extra or outside its brackets.")
    if abs(factor) < 1 and any(math.isclose(size, 100**digits, rel_tol=tolerance) for digits in range(3, 9)):
        return Cause("factor-h-squared", f"{off}, which is h squared. `a / 2 * h` multiplies by h: check the brackets.")
    if len(set(np.abs(expected).flat) - {0}) >= 3 and size > 1 + 10 * tolerance:
        return Cause("constant-factor", f"{off}, in every element. Which factor is missing or extra?")
    return None
