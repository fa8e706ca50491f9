"""What naming a mistake adds to a failing exercise, with nothing warmed up: python benchmarks/diagnosis.py"""

import multiprocessing
import statistics
import sys
from pathlib import PurePath

from timing import CATALOG, row, seconds

from fishbook.authoring import Exercise
from fishbook.authoring.mistakes import Edit
from fishbook.engine import Checker, CodeFiles


def added_seconds(exercise_id: str, right: str, wrong: str) -> float:
    """In a new process: check the right answer, twice so that the second is warm, and then the wrong one."""
    exercise = next(exercise for exercise in CATALOG.exercises if exercise.id == exercise_id)

    def check(code: str, status: str) -> None:
        checker = Checker(CodeFiles(CATALOG, {"mine.py": f"import numpy as np\n{code}".encode()}))
        definition = checker.code_files.source(PurePath("mine.py")).definitions[exercise.name]
        assert checker.check(exercise, definition).status == status, exercise_id

    check(right, "passed")
    passing = seconds(lambda: check(right, "passed"))
    loaded = [name for name in sys.modules if name.endswith(("diagnose", f"{exercise.chapter.id}.mistakes"))]
    assert not loaded, "a passing run paid for diagnosis"
    return seconds(lambda: check(wrong, "failed")) - passing


def cases_for(exercise: Exercise) -> list[tuple[str, str, str]]:
    """The last of its edits, and a mistake that the pack does not know, so that every search runs to its end."""
    from fishbook.engine.diagnose import wrong_answers  # not at the top, which each timed process runs too

    exercise.chapter.content("mistakes")
    right = wrong_answers.reference_code(exercise)
    wrong = [right.replace("return ", "return 0.123 if 1 else ")]
    if edits := [mistake for mistake in exercise.mistakes if isinstance(mistake, Edit) and not mistake.method]:
        wrong.append(wrong_answers.edited_code(exercise, edits[-1]))
    return [(exercise.id, right, code) for code in wrong if code != right]


if __name__ == "__main__":
    cases = [case for exercise in CATALOG.exercises for case in cases_for(exercise)]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        added = sorted(zip(pool.starmap(added_seconds, cases, chunksize=1), [case[0] for case in cases], strict=True))
    row(f"diagnosis, median of {len(added)} wrong answers", f"{statistics.median(t for t, _ in added) * 1000:.0f} ms")
    for time, exercise_id in added[-5:]:
        row(f"among the slowest: {exercise_id}", f"{time * 1000:.0f} ms", "at most 50 ms", time <= 0.05)
