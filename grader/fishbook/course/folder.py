"""Write a course's files. Whatever is there already stays as it is."""

import json
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from fishbook.course.notebooks import source_notebook
from fishbook.engine.exercise import Chapter

CONFIG = "nbgrader_config.py"
USES_THE_KIT = "fishbook.course.config"

KIT_SETTINGS = f"""\
# fishbook's settings, format 1: autograde runs students' code in a confined child, not in a kernel.
from {USES_THE_KIT} import configure

configure(c)

# Grading draws its inputs from this number, so memorised outputs fail. Keep it from your students.
c.CheckExercises.seed = {{seed}}

# Where confinement is unavailable and you trust the code, this lets it run with your own rights.
# c.CheckExercises.confined = False
"""

COURSE_SETTINGS = """\
c = get_config()

c.CourseDirectory.course_id = "{course_id}"

# The folder through which assignments are released and collected. You and all students must be able to write to it.
# c.Exchange.root = "/usr/local/share/nbgrader/exchange"

"""


def kit_settings() -> str:
    return KIT_SETTINGS.format(seed=secrets.randbits(63))


def write_course(folder: Path, chapters: Sequence[Chapter]) -> list[Path]:
    """Write the files that the course lacks, and return them."""
    course_id = "-".join(re.findall(r"\w+", folder.name)) or "fishbook"
    files = {folder / CONFIG: COURSE_SETTINGS.format(course_id=course_id) + kit_settings()}
    for chapter in chapters:
        assignment = folder / "source" / chapter.id
        if not any(assignment.glob("*.ipynb")):  # the instructor may have renamed it
            files[assignment / f"{chapter.id}.ipynb"] = json.dumps(source_notebook(chapter), indent=1) + "\n"
    new = [path for path in files if not path.exists()]
    for path in new:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(files[path])
    return new


def uses_the_kit(folder: Path) -> bool:
    return USES_THE_KIT.encode() in (folder / CONFIG).read_bytes()
