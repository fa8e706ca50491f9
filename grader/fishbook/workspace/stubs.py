"""Cut the learner's files from the solutions."""

import re
import textwrap
from collections.abc import Collection

from fishbook.authoring import Chapter

ANSWER = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION\n", re.MULTILINE | re.DOTALL)
FORMULA = re.compile(r"^### FORMULA (.*)\n", re.MULTILINE)  # LaTeX, for the notebooks
# A solution imports earlier chapters in one way as part of a package, and in another when it is run by itself.
EARLIER_IMPORTS = re.compile(r"^if __package__:\n(?: .*\n)+else:\n((?: .*\n)+)", re.MULTILINE)

ENDING = """

if __name__ == "__main__":
    # Try things out here, with print(). Run this file to see them. The checks skip this part.
    pass
"""


def stub_text(chapter: Chapter, neighbours: Collection[Chapter]) -> str:
    """The chapter's file with no answers in it. Earlier chapters that are not among `neighbours` are given."""
    text = ANSWER.sub(r"\1raise NotImplementedError  # replace this line with your code\n", chapter.solution_text)
    return with_plain_imports(FORMULA.sub("", text), chapter, neighbours) + ENDING


def with_plain_imports(text: str, chapter: Chapter, neighbours: Collection[Chapter]) -> str:
    own = {neighbour.module_name for neighbour in neighbours}

    def line(imported: re.Match[str]) -> str:
        return f"from {imported[1]}" if imported[1] in own else f"from {chapter.pack.solutions_package}.{imported[1]}"

    return EARLIER_IMPORTS.sub(lambda block: re.sub(r"(?m)^from (\w+)", line, textwrap.dedent(block[1])), text)
