"""A run's settings, from the text that was typed for them."""

import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any

from fishbook.authoring import Chapter, FishbookError, Run, Setting, listed, say

HOLDS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_options(values: Mapping[str, Any]) -> str:
    return " ".join(f"{flag(name)} {value}" for name, value in values.items())


def chosen(typed: Mapping[str, str | None], chapter: Chapter, run: Run) -> dict[str, Any]:
    """The value of each of the run's settings, from what was typed for the options of all chapters."""
    settings = {setting.name: setting for setting in run.settings}
    values = {setting.name: setting.default for setting in run.settings}
    for name, text in typed.items():
        if text is None:
            continue
        if name not in settings:
            wording = "{chapter} has no {option}. It has {options}."
            raise FishbookError(
                say(wording, chapter=chapter.id, option=flag(name), options=listed(map(flag, settings)))
            )
        try:
            values[name] = value_of(settings[name], text)
        except FishbookError as error:
            raise FishbookError(say("{option}: {reason}", option=flag(name), reason=str(error))) from error
    return values


def value_of(setting: Setting, text: str) -> int | float | str:
    """A FishbookError says what is wrong with the text, but does not name the setting."""
    if setting.choices:
        return _choice(setting.choices, text)
    number = _whole_number(text) if isinstance(setting.default, int) else _number(text)
    limits = {">=": setting.at_least, ">": setting.above, "<=": setting.at_most, "<": setting.below}
    given = {sign: limit for sign, limit in limits.items() if limit is not None}
    if not all(HOLDS[sign](number, limit) for sign, limit in given.items()):
        raise FishbookError(say("{value} is not in the range {range}.", value=number, range=_range(given)))
    return number


def _choice(choices: Sequence[str], text: str) -> str:
    for choice in choices:
        if choice.casefold() == text.casefold():
            return choice
    wording = "{value} is not one of {choices}."
    raise FishbookError(say(wording, value=repr(text), choices=listed(map(repr, choices))))


def _whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError as error:
        raise FishbookError(say("{value} is not a valid integer.", value=repr(text))) from error


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError as error:
        raise FishbookError(say("{value} is not a number.", value=repr(text))) from error
    if math.isnan(number):  # it would slip through any range
        raise FishbookError(say("{value} is not a number.", value=text))
    return number


def _range(limits: Mapping[str, float]) -> str:
    """As in x>=1, or 0<x<=1."""
    *lower, (sign, limit) = limits.items()
    return "".join(f"{low}{its_sign.replace('>', '<')}" for its_sign, low in lower[:1]) + f"x{sign}{limit}"
