"""Three sets of answers, model-written from the stubs' docstrings alone, get full marks whatever the seed."""

import os

import pytest
from kit import CATALOG, ROOT, WRITTEN

from fishbook.engine import Checker, CodeFiles, Work

STYLES = ["loops", "idiomatic", "unusual"]
SEEDS = int(os.environ.get("FISHBOOK_SEEDS", 100))
CODE_FILES = CodeFiles(CATALOG)


def work(style, seed):
    files = sorted((ROOT / "tests" / "right_answers" / style).glob("ch*.py"))
    return Work(Checker(CODE_FILES, seed), files, CATALOG.chapters)


def faults(result):
    return [(check.id, str(check.cause)) for check in result.checks if not check.passed] or result.status


@pytest.mark.parametrize("exercise", WRITTEN, ids=str)
def test_on_a_hundred_seeds(exercise):
    for seed in range(SEEDS):
        for style in STYLES:
            assert faults(work(style, seed).result(exercise)) == "passed", (style, seed)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_reads_digits(style):
    for exercise in (exercise for exercise in CATALOG.items if exercise not in WRITTEN):
        assert faults(work(style, 0).result(exercise)) == "passed"
