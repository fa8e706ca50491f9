"""What the reference and the catalogue's wrong answers do. Each is run once per seed."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from fishbook.engine.exercise import Check, Exercise, Mistake
from fishbook.engine.probe.observation import Observation
from fishbook.engine.probe.prober import observe


@lru_cache(maxsize=1000)
def expected(exercise: Exercise, check: Check, seed: int) -> Observation:
    seen = observe(exercise, check, seed, lambda part: part.reference)
    if seen.exception:
        raise RuntimeError(f"The reference for {exercise.id} fails its own check") from seen.exception
    return seen


@lru_cache(maxsize=10_000)
def mistaken(exercise: Exercise, mistake: Mistake, check: Check, seed: int) -> Observation:
    answer = wrong_answer(exercise, mistake)
    seen = observe(exercise, check, seed, lambda _: answer)
    return Observation(seen.value, seen.crash)


@cache
def wrong_answer(exercise: Exercise, mistake: Mistake) -> Callable[..., Any]:
    if mistake.answer:
        return mistake.answer
    text = edited_code(exercise, mistake)
    if exercise.is_class:  # inherit the methods that did not change: compiling them takes longer than probing them
        _, *methods = re.split(r"\n(?=    def )", text)
        changed = [method for method in methods if method + "\n" not in reference_code(exercise) + "\n"]
        text = "\n".join([f"class {exercise.name}({exercise.name}):", *changed])
    namespace = dict(vars(exercise.chapter.reference))
    exec(f"from __future__ import annotations\n{text}", namespace)
    return namespace[exercise.name]


def edited_code(exercise: Exercise, mistake: Mistake) -> str:
    text = reference_code(exercise)
    for old, new in mistake.edits:
        if old not in text:
            raise ValueError(f"{mistake.cause.name}: the reference has no {old!r}")
        text = text.replace(old, new)
    return text


@cache
def reference_code(exercise: Exercise) -> str:
    """The text of the reference's definition, without docstrings and marker lines."""
    text = Path(str(exercise.chapter.reference.__file__)).read_text(encoding="utf-8")
    text = re.sub(r'(?s) *""".*?"""\n|(?m:^ *###[^\n]*\n)', "", text)
    return re.findall(rf"(?ms)^(?:def|class) {exercise.name}\b.*?(?=\n\n\n|\n\Z)", text)[0]
