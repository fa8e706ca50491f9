"""What naming a mistake adds to a failing exercise, with nothing warmed up: python benchmarks/diagnosis.py"""

import multiprocessing
import statistics
import sys
from pathlib import PurePath

from timing import CATALOG, row, seconds

from fishbook.authoring.exercises import Exercise
from fishbook.engine.checker import Checker
from fishbook.engine.diagnose import wrong_answers
from fishbook.engine.load.files import CodeFiles


def added_seconds(exercise_id: str, right: str, wrong: str) -> float:
    """In a new process: mark the right answer, twice so that the second is warm, and then the wrong one."""
    exercise = CATALOG.item(exercise_id)

    def mark(code: str, status: str) -> None:
        marker = Checker(CodeFiles(CATALOG, {"mine.py": f"import numpy as np\n{code}".encode()}))
        definition = checker.code_files.source(PurePath("mine.py")).definitions[exercise.name]
        assert marker.mark(exercise, definition).status == status

    mark(right, "passed")
    passing = seconds(lambda: mark(right, "passed"))
    assert not [name for name in sys.modules if name.endswith(("mistakes", "diagnosis"))], "a passing run paid for it"
    return seconds(lambda: mark(wrong, "failed")) - passing


def wrong_answers(exercise: Exercise) -> list[str]:
    """The last entry of the catalogue, and a mistake that is in no catalogue, so that every search runs to its end."""
    exercise.chapter.content("mistakes")
    last = [mistake for mistake in exercise.mistakes if mistake.edits][-1]
    unknown = wrong_answers.reference_code(exercise).replace("return ", "return 0.123 if 1 else ")
    return [wrong_answers.edited_code(exercise, last), *[unknown] * ("0.123" in unknown)]


if __name__ == "__main__":
    cases = [
        (e.id, wrong_answers.reference_code(e), wrong)
        for e in CATALOG.items
        if not e.parts
        for wrong in wrong_answers(e)
    ]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        added = sorted(zip(pool.starmap(added_seconds, cases, chunksize=1), [case[0] for case in cases], strict=True))
    row(f"diagnosis, median of {len(added)} wrong answers", f"{statistics.median(t for t, _ in added) * 1000:.0f} ms")
    for time, exercise_id in added[-5:]:
        row(f"among the slowest: {exercise_id}", f"{time * 1000:.0f} ms", "at most 50 ms", time <= 0.05)
