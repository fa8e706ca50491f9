"""Numbers as text: an input so that it can be typed in again, and a result so that its difference can be seen."""

import math
from typing import Any, NamedTuple

import numpy as np

TINY, HUGE = 1e-3, 1e7
NOISE = 1e-9  # what rounding may leave, which differs from one machine to the next
DIGITS = (3, 6, 10, 17)  # 17 tell any two floats apart


class Precision(NamedTuple):
    digits: int = DIGITS[0]  # after the point
    shows_tiny: bool = False  # or else 1e-20 is written as 0


def typed(value: Any, digits: int | None = None) -> str:
    """A number or nested lists, as Python reads them. They are exact, unless `digits` says how many to keep."""
    if isinstance(value, list):
        return f"[{', '.join(typed(item, digits) for item in value)}]"
    if not isinstance(value, float):
        return repr(value)
    if not math.isfinite(value):
        return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
    short = float(f"{value:.{digits or 6}g}")
    is_noise = math.isclose(short, value, rel_tol=1e-15)  # as in 0.1 + 0.2
    text = repr(short if digits or is_noise else value)
    return text[:-1] if text.endswith(".0") else text


def worst(yours: np.ndarray, expected: np.ndarray) -> tuple[int, ...]:
    """The index of the largest difference. Rounding noise in a large number gives way to a real one in a small."""
    gaps = np.where(yours == expected, 0, np.abs(yours - expected.astype(float)))
    real = np.where((gaps <= NOISE * np.abs(expected.astype(float))) & np.isfinite(expected), 0, gaps)
    gaps = real if real.any() else gaps
    is_largest = np.isnan(gaps) | (gaps >= gaps.max() * (1 - NOISE))  # of equal ones, the first on every machine
    return tuple(map(int, np.unravel_index(np.argmax(is_largest), gaps.shape)))


def precision_for(yours: float, expected: float) -> Precision:
    """As few digits as tell these two apart."""
    shows_tiny = max(abs(yours), abs(expected)) < TINY
    choices = [Precision(digits, shows_tiny) for digits in DIGITS]
    telling = (choice for choice in choices if float(_number(yours, choice)) != float(_number(expected, choice)))
    return next(telling, Precision(DIGITS[-1], shows_tiny=True))


def rows(array: np.ndarray, precision: Precision) -> list[str]:
    """As NumPy prints it, with the points lined up, but with no row broken."""
    numbers = array.ravel().tolist()
    if all(abs(number) < TINY for number in numbers):
        precision = precision._replace(shows_tiny=True)
    parts = [_number(number, precision).partition(".") for number in numbers]
    before = max((len(whole) for whole, _, _ in parts), default=0)
    after = max((len(point + rest) for _, point, rest in parts), default=0)
    cells = [f"{whole:>{before}}{point + rest:<{after}}" for whole, point, rest in parts]
    return _bracketed(cells, array.shape) if cells else ["[]"]


def _bracketed(cells: list[str], shape: tuple[int, ...]) -> list[str]:
    if len(shape) < 2:
        return [f"[{' '.join(cells)}]"] if shape else cells
    size = len(cells) // shape[0]
    parts = (cells[start : start + size] for start in range(0, len(cells), size))
    first, *others = (row for part in parts for row in _bracketed(part, shape[1:]))
    lines = [f"[{first}", *(f" {row}" for row in others)]
    lines[-1] += "]"
    return lines


def _number(number: float, precision: Precision) -> str:
    if isinstance(number, int):
        return str(int(number))
    if precision.digits <= DIGITS[1]:  # so that noise decides neither how 0.0125 is rounded, nor the sign of a 0
        number = 0.0 if abs(number) <= (0 if precision.shows_tiny else NOISE) else float(f"{number:.13g}")
    if abs(number) >= HUGE or (precision.shows_tiny and 0 < abs(number) < TINY):
        return np.format_float_scientific(number, precision.digits, trim=".")
    return np.format_float_positional(number, None if precision.digits == DIGITS[-1] else precision.digits, trim=".")
