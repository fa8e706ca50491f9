"""Write a course's files. Whatever is there already stays as it is."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from fishbook.authoring import Chapter
from fishbook.basics.files import write_whole
from fishbook.course.notebooks import source_notebook
from fishbook.course.seed import hide_seed, new_seed

CONFIG = "nbgrader_config.py"
USES_THE_KIT = "fishbook.course.config"

KIT_SETTINGS = f"""\
# fishbook's settings, format 1: autograde runs students' code in a confined child, not in a kernel.
from {USES_THE_KIT} import configure

configure(c)

# Where confinement is unavailable and you trust the code, this lets it run with your own rights.
# c.CheckExercises.confined = False
"""

SEED_SETTING = """
# Grading draws its inputs from this number, so memorised outputs fail. That is why only you can read this file.
c.CheckExercises.seed = {seed}
"""

COURSE_SETTINGS = """\
c = get_config()

c.CourseDirectory.course_id = "{course_id}"

# The folder through which assignments are released and collected. You and all students must be able to write to it.
# c.Exchange.root = "/usr/local/share/nbgrader/exchange"

"""


def write_course(folder: Path, chapters: Sequence[Chapter]) -> list[Path]:
    """Write the files that the course lacks, and return them."""
    course_id = "-".join(re.findall(r"\w+", folder.name)) or "fishbook"
    config, new = folder / CONFIG, []
    if not config.exists() or not config.stat().st_size:  # a full disk may have left it empty
        settings = COURSE_SETTINGS.format(course_id=course_id) + KIT_SETTINGS + SEED_SETTING.format(seed=new_seed())
        write_whole(config, settings.encode(), private=True)
        new.append(config)
    hide_seed(config)
    for chapter in chapters:
        path = folder / "source" / chapter.id / f"{chapter.id}.ipynb"
        notebook = (json.dumps(source_notebook(chapter), indent=1) + "\n").encode()
        # The instructor may have renamed it.
        if all(other == path and _is_cut_off(path, notebook) for other in path.parent.glob("*.ipynb")):
            write_whole(path, notebook)
            new.append(path)
    return new


def _is_cut_off(path: Path, whole: bytes) -> bool:
    start = path.read_bytes()
    return whole.startswith(start) and len(start) < len(whole.rstrip())


def uses_the_kit(folder: Path) -> bool:
    return USES_THE_KIT.encode() in (folder / CONFIG).read_bytes()
