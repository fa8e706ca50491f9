"""Prove a pack's mistakes: each is fresh, fails, and is diagnosed as itself."""

import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from fishbook.authoring import Exercise, Mistake
from fishbook.authoring.mistakes import Edit
from fishbook.engine.diagnose.diagnosis import Diagnosis
from fishbook.engine.diagnose.wrong_answers import StaleMistake, wrong_answer
from fishbook.engine.judge.verdict import passes
from fishbook.engine.run.runner import observe

MOST_TOKENS = 3  # on each side of an edit: one that changes, and the two of `np.log` or `axis=0` that say where


def faults_in_mistakes(exercise: Exercise, seeds: Iterable[int] = (0, 1, 2)) -> Iterator[str]:
    exercise.chapter.content("mistakes")
    for mistake in exercise.mistakes:
        if isinstance(mistake, Edit) and max(_tokens(mistake.old), _tokens(mistake.new)) > MOST_TOKENS:
            yield f"{mistake.cause.name} changes more than one token. Write it as code."
        try:
            named = {seed: _first_cause(exercise, mistake, seed) for seed in seeds}
        except StaleMistake as stale:
            yield f"{mistake.cause.name} is stale: {stale}."
            continue
        for seed, name in named.items():
            if name != mistake.cause.name:
                yield f"On seed {seed}, {mistake.cause.name} is taken for {name}."


def _first_cause(exercise: Exercise, mistake: Mistake, seed: int) -> str | None:
    answer = wrong_answer(exercise, mistake)
    seen = {check: observe(exercise, check, seed, lambda _: answer) for check in exercise.checks}
    for error in (observation.exception for observation in seen.values()):
        if isinstance(error, NameError) or (isinstance(error, AttributeError) and _is_gone(error.name, exercise)):
            raise StaleMistake(error)  # a crash like this would match only itself
    failed = [check for check in seen if not passes(exercise, check, seed, seen[check])]
    with np.errstate(all="ignore"):
        return Diagnosis(exercise, None, seed, seen, failed).cause(failed[0]).name if failed else "a right answer"


def _is_gone(attribute: str | None, exercise: Exercise) -> bool:
    return not any(re.search(rf"\.{attribute}\b", chapter.solution_text) for chapter in exercise.chapter.pack.chapters)


def _tokens(text: str) -> int:
    count = 0
    with suppress(tokenize.TokenError, IndentationError):  # a bracket may stay open
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            count += bool(token.string.strip())
    return count
