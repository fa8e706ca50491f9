"""Make an nbgrader course with a class of seeded students: python benchmarks/students.py FOLDER [COUNT] [CHAPTERS]"""

import argparse
import json
import random
import re
from collections.abc import Iterable
from pathlib import Path

from timing import CATALOG, command

from fishbook.authoring import Chapter, EndToEnd
from fishbook.course.cells import new_cell, role
from fishbook.course.folder import CONFIG, write_course
from fishbook.course.notebooks import cell_name
from fishbook.engine import Checker, CodeFiles, Work
from fishbook.workspace import stubs

# Slips that fit any exercise. Some fail every check, and some only a few.
SLIPS = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" / ", " * "),
    (" @ ", " * "),
    (" > ", " >= "),
    (" > ", " < "),
    ("axis=-1", "axis=0"),
    ("axis=1", "axis=0"),
    (", keepdims=True", ""),
    ("return ", "print "),
    ("return ", "result = "),
    ("return ", "return 1 - "),
]
# An instructor's own test cells, worth 2 points each.
OWN_CELLS = {
    "ch02": ["assert AND(1, 1) == 1 and AND(0, 1) == 0", "float((XOR(0, 1) == 1) + (XOR(1, 1) == 0))"],
    "ch03": [
        "assert relu(np.array([-1.0, 2.0])).tolist() == [0, 2]",
        "assert abs(softmax(np.ones(4)).sum() - 1) < 1e-9",
    ],
}
STOCK = 'del c["Autograde"]  # nbgrader\'s own Execute\n'


def make_class(course: Path, count: int = 30, chapters: str = "2-3", seed: int = 0, own_cells: bool = False) -> None:
    """Write the course, generate its assignments, and put `count` students' notebooks under submitted/."""
    chosen = CATALOG.select(chapters)
    write_course(course, chosen)
    for chapter in chosen:
        if own_cells:
            _add_own_cells(course / "source" / chapter.id / f"{chapter.id}.ipynb", chapter)
        command("nbgrader", "generate_assignment", chapter.id, cwd=course)()
        needed = _needed_end_to_end(chapter)
        for number in range(1, count + 1):
            student = f"student{number:02}"
            rng = random.Random(f"{seed} {student} {chapter.id}")
            # Three in four get right all that the end-to-end items use, so grading has to run those.
            notebook = _answered(course, chapter, student, rng, spared=needed if number % 4 else ())
            path = course / "submitted" / student / chapter.id / f"{chapter.id}.ipynb"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def autograde(course: Path, chapters: str = "2-3", stock: bool = False) -> None:
    """Run `nbgrader autograde` on each chapter: as the course is configured, or with nbgrader's own steps."""
    config = course / CONFIG
    settings = config.read_text(encoding="utf-8")
    config.write_text(settings + STOCK if stock else settings, encoding="utf-8")
    try:
        for chapter in CATALOG.select(chapters):
            command("nbgrader", "autograde", chapter.id, "--force", cwd=course)()
    finally:
        config.write_text(settings, encoding="utf-8")


def scores(course: Path) -> dict[tuple[str, str, str], float]:
    """The gradebook's score for each student, assignment and test cell."""
    from nbgrader.api import Grade, Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {(g.student.id, g.assignment.name, g.name): g.score for g in gradebook.db.query(Grade)}


def _add_own_cells(path: Path, chapter: Chapter) -> None:
    notebook = json.loads(path.read_bytes())
    for number, code in enumerate(OWN_CELLS[chapter.id]):
        name = f"own_{number}"
        notebook["cells"].append(new_cell("code", code, role(name, locked=True, points=2)) | {"id": name})
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def _needed_end_to_end(chapter: Chapter) -> set[str]:
    work = Work(Checker(CodeFiles(CATALOG)), [chapter.pack.solutions_folder / chapter.file_name], [chapter])
    wholes = [item for item in chapter.items if isinstance(item, EndToEnd)]
    return {cell_name(part) for whole in wholes for part in work.needs(whole, whole.parts)}


def _answered(course: Path, chapter: Chapter, student: str, rng: random.Random, spared: Iterable[str]) -> dict:
    source, notebook = (
        json.loads((course / step / chapter.id / f"{chapter.id}.ipynb").read_bytes()) for step in ("source", "release")
    )
    for solved, cell in zip(source["cells"], notebook["cells"], strict=True):
        about = cell["metadata"].get("nbgrader", {})
        if about.get("solution"):
            kind = "right" if about["grade_id"] in spared else rng.choices(["right", "wrong", "todo"], [6, 3, 1])[0]
            if kind != "todo":
                cell["source"] = _answer("".join(solved["source"]) + "\n", student, rng, is_wrong=kind == "wrong")
    return notebook


def _answer(solution: str, student: str, rng: random.Random, is_wrong: bool) -> str:
    def written(region: re.Match[str]) -> str:
        code = re.sub(r" *### \w+ SOLUTION\n", "", region[0])
        if is_wrong and (slips := [slip for slip in SLIPS if slip[0] in code]):
            code = code.replace(*rng.choice(slips), 1)
        return f"{region[1]}{student} = {rng.random()}\n{code}"  # no two answers are the same program

    return stubs.ANSWER.sub(written, solution).rstrip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int, nargs="?", default=30)
    parser.add_argument("chapters", nargs="?", default="2-3")
    asked = parser.parse_args()
    make_class(asked.folder.resolve(), asked.count, asked.chapters)
