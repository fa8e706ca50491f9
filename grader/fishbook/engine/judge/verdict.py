"""Does an observation pass its check?"""

from typing import Any

import numpy as np

from fishbook.authoring import Cause, Check, Item, Note
from fishbook.authoring.compare import same
from fishbook.engine.judge import known
from fishbook.engine.run.observation import Observation

WRONG_FORM = Cause("wrong-form", "Your result does not have the form that the docstring describes.")


def passes(exercise: Item, check: Check | Note, seed: int, seen: Observation) -> bool:
    if seen.crash:
        return False
    if isinstance(check, Check) and check.rule:
        return objection(check, seen.value) is None
    return same(seen.value, known.expected(exercise, check, seed).value, check.tolerance)


def objection(check: Check, value: Any) -> Cause | None:
    """What the check's own rule has against a value."""
    assert check.rule
    try:
        with np.errstate(all="ignore"):
            return check.rule(value)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return WRONG_FORM  # so that no rule has to test for None, text and wrong shapes first
