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
    if (
        exercise.is_class
        and mistake.edits
        and not _changed_methods(exercise, mistake).keys() & _reached(exercise, check, seed)
    ):
        return expected(exercise, check, seed)
    answer = wrong_answer(exercise, mistake)
    seen = observe(exercise, check, seed, lambda _: answer)
    return Observation(seen.value, seen.crash)


@cache
def wrong_answer(exercise: Exercise, mistake: Mistake) -> Callable[..., Any]:
    if mistake.answer:
        return mistake.answer
    if exercise.is_class:  # inherit the methods that did not change: compiling them takes longer than probing them
        text = "\n".join([f"class {exercise.name}({exercise.name}):", *_changed_methods(exercise, mistake).values()])
    else:
        text = edited_code(exercise, mistake)
    namespace = dict(vars(exercise.chapter.reference))
    exec(f"from __future__ import annotations\n{text}", namespace)
    return namespace[exercise.name]


@cache
def _changed_methods(exercise: Exercise, mistake: Mistake) -> dict[str, str]:
    before = _methods(reference_code(exercise))
    return {name: code for name, code in _methods(edited_code(exercise, mistake)).items() if code != before.get(name)}


@lru_cache(maxsize=1000)
def _reached(exercise: Exercise, check: Check, seed: int) -> set[str]:
    """The methods that a check runs: those that it calls, and those that they call."""
    methods = _methods(reference_code(exercise))
    reached = {"__init__", *(call.name for call in expected(exercise, check, seed).calls)}
    for _ in methods:
        reached |= {name for caller in reached for name in re.findall(r"self\.(\w+)", methods.get(caller, ""))}
    return reached


def _methods(class_code: str) -> dict[str, str]:
    return {re.findall(r"def (\w+)", code)[0]: code for code in re.split(r"\n(?=    def )", class_code)[1:]}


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
