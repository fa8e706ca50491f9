"""A seeded part of the mutation proof. `python tests/verdicts/mutants.py` runs all of it."""

import random

import pytest
from kit import WRITTEN
from mutants import fate, listed_survivors, mutants


@pytest.mark.parametrize("exercise", WRITTEN, ids=str)
def test_no_wrong_mutant_passes(exercise):
    everything = list(mutants(exercise))
    sample = random.Random(exercise.id).sample(everything, min(len(everything), 25))
    listed = listed_survivors()
    fates = {mutant.change: fate(mutant, listed) for mutant in sample}
    assert "failed" in fates.values()
    assert [change for change, outcome in fates.items() if outcome == "unexplained"] == []
