"""Do ahead of time what every check needs, so that nobody waits for it, or so that each fork need not."""

import importlib
import json
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePath

from fishbook.authoring import Chapter, Check, EndToEnd, Exercise, Item, Note
from fishbook.authoring.spares import make_spares
from fishbook.engine.catalog import Catalog, items_of
from fishbook.engine.checker import Checker
from fishbook.engine.judge import known
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.run.cases import Cases
from fishbook.engine.run.request import PRACTICE_SEEDS, Request
from fishbook.engine.run.runner import observe, run_here
from fishbook.engine.sweep.known import a_few, across_domain
from fishbook.engine.work.ahead import after_the_checks


def warm_up_for_running(chapters: Sequence[Chapter]) -> None:
    """Load the data and the packages that the checks need, while the user's caches are still within reach."""
    for item in items_of(chapters):
        if isinstance(item, EndToEnd):
            item.prepare()
        else:
            observe(item, item.checks[0], PRACTICE_SEEDS[0], lambda exercise: exercise.reference)


def warm_up_for_forking(catalog: Catalog, chapters: Sequence[Chapter]) -> list[Cases]:
    """Run the solutions as if they were a student's. That fills the caches of the kit, of NumPy and of Python.

    Return the cases of the sweeps.
    """
    _import_all("fishbook.engine.run")
    chapters = [chapter for chapter in chapters if not chapter.pack.is_exported]  # these have no solutions
    notebooks = {_notebook_name(chapter): _as_notebook(chapter.solution_text) for chapter in chapters}
    checker, sweeps = Checker(CodeFiles(catalog, notebooks)), []
    with suppress(Exception):  # a fault is met again by those students whom it concerns, and costs only them
        for request in (request for item in items_of(chapters) for request in _requests(checker, item)):
            unpacked = Request.from_json(request.to_json(), catalog)
            if request.cases:  # the reference has just run them, as they were drawn
                sweeps.append(request.cases)
            else:
                run_here(checker.code_files, unpacked)
        make_spares()
    return sweeps


def warm_up_for_judging(chapters: Sequence[Chapter], private_seed: int) -> None:
    from fishbook.engine.diagnose.wrong_answers import load_mistakes

    _import_all("fishbook.engine.diagnose")
    for chapter in chapters:
        load_mistakes(chapter)
        for exercise in chapter.exercises:
            for check in exercise.checks:
                known.is_fixed(exercise, check)
            for chore in _chores(exercise):
                chore()
            if exercise.domain:
                a_few(exercise, private_seed)


def warm_up_for(item: Item) -> None:
    """For one learner, who is about to answer this."""
    _import_all("fishbook.engine.diagnose")
    importlib.import_module("fishbook.engine.run.lab")
    if isinstance(item, Exercise):
        for chore in (*_chores(item), *_chores_for_diagnosis(item)):
            chore()


def chores_for_diagnosis(chapters: Sequence[Chapter]) -> Iterator[Callable[[], object]]:
    """What the first wrong answer to each exercise is going to need. In a class, nearly every exercise gets one."""
    for exercise in (exercise for chapter in chapters for exercise in chapter.exercises if not exercise.is_optional):
        yield from _chores_for_diagnosis(exercise)


def _chores_for_diagnosis(exercise: Exercise) -> Iterator[Callable[[], object]]:
    from fishbook.engine.diagnose.lines.right_values import forms_of
    from fishbook.engine.diagnose.wrong_answers import wrong_answer

    trials: list[Check | Note] = [*exercise.checks, *exercise.notes]
    yield from (partial(known.expected, exercise, trial, PRACTICE_SEEDS[0]) for trial in trials)
    yield from (partial(wrong_answer, exercise, mistake) for mistake in exercise.mistakes)
    yield partial(forms_of, exercise)


def chores_for(request: Request) -> list[Callable[[], object]]:
    """What judging is going to ask of the reference. It can be worked out while a child runs the request."""
    is_first_run = request.trials == request.item.checks and request.seed == PRACTICE_SEEDS[0]
    return _chores(request.item) if is_first_run and isinstance(request.item, Exercise) else []


def _chores(exercise: Exercise) -> list[Callable[[], object]]:
    seed = PRACTICE_SEEDS[0]
    chores: list[Callable[[], object]] = []
    chores += [partial(known.expected, exercise, check, seed) for check in exercise.checks if not check.rule]
    if exercise.domain:
        chores.append(partial(across_domain, exercise, seed))
    return chores


def _import_all(package: str) -> None:
    """Also the modules that are otherwise imported only once an answer has failed."""
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)


def _requests(checker: Checker, item: Item) -> Iterator[Request]:
    """Those that a right answer gets in practice."""
    if not isinstance(item, Exercise):
        yield checker.request(item, {}, [])
        return
    source = checker.code_files.source(PurePath(_notebook_name(item.chapter)))
    yield (request := checker.request_for(item, source.definitions[item.name]))
    yield from after_the_checks([request])


def _notebook_name(chapter: Chapter) -> str:
    return f"{chapter.module_name}.ipynb"


def _as_notebook(code: str) -> bytes:
    return json.dumps({"cells": [{"cell_type": "code", "source": code}]}).encode()
