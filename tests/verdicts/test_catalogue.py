"""Every entry of the catalogue, handed in as a learner's answer, fails and is diagnosed as itself."""

import inspect

import pytest
from kit import WRITTEN, mark_as

from fishbook.engine import catalog
from fishbook.engine.judge import known

for chapter in catalog.chapters():
    chapter.content("mistakes")


def code_of(exercise, mistake):
    if not mistake.answer:
        code = known.edited_code(exercise, mistake)
        later = [other for other in WRITTEN if other.chapter is exercise.chapter and other.order > exercise.order]
        return "\n".join([code, *(known.reference_code(other) for other in later if f" {other.name}(" in code)])
    return inspect.getsource(mistake.answer).split("\n", 1)[1].replace(mistake.answer.__name__, exercise.name)


@pytest.mark.parametrize("exercise", WRITTEN, ids=str)
def test_each_mistake_is_diagnosed_as_itself(exercise):
    assert len(exercise.mistakes) >= 2
    misjudged = []
    for mistake in exercise.mistakes:
        for seed in (0, 1, 2):
            result = mark_as(exercise, code_of(exercise, mistake), seed)
            named = [check.mistake for check in result.checks if not check.passed]
            if named[:1] != [mistake.cause.name]:
                misjudged.append((mistake.cause.name, seed, named))
    assert not misjudged
