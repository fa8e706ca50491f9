"""Cut the learner's files from the solutions."""

import re
import textwrap
from collections.abc import Collection

from fishbook import paths
from fishbook.engine.exercise import Chapter

ANSWER = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION\n", re.MULTILINE | re.DOTALL)
FORMULA = re.compile(r"^### FORMULA (.*)\n", re.MULTILINE)  # LaTeX, for the notebooks
# A solution imports earlier chapters in one way as part of a package, and in another when it is run by itself.
EARLIER_IMPORTS = re.compile(r"^if __package__:\n(?: .*\n)+else:\n((?: .*\n)+)", re.MULTILINE)

ENDING = """

if __name__ == "__main__":
    # Try things out here, with print(). Run this file to see them. The checks skip this part.
    pass
"""


def solution_text(chapter: Chapter) -> str:
    return (paths.SOLUTIONS / chapter.file_name).read_text(encoding="utf-8")


def stub_text(chapter: Chapter, neighbours: Collection[Chapter]) -> str:
    """The chapter's file with no answers in it. Earlier chapters that are not among `neighbours` are given."""
    text = ANSWER.sub(r"\1raise NotImplementedError  # replace this line with your code\n", solution_text(chapter))
    return with_plain_imports(FORMULA.sub("", text), neighbours) + ENDING


def with_plain_imports(text: str, neighbours: Collection[Chapter]) -> str:
    own = {chapter.module_name for chapter in neighbours}

    def line(imported: re.Match[str]) -> str:
        return f"from {imported[1]}" if imported[1] in own else f"from fishbook.solutions.{imported[1]}"

    return EARLIER_IMPORTS.sub(lambda block: re.sub(r"(?m)^from (\w+)", line, textwrap.dedent(block[1])), text)
