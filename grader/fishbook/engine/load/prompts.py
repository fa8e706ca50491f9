"""Lines that were pasted from a docstring or from the book, with their `>>>` and the results below them."""

import re
import textwrap
from typing import NamedTuple

PROMPT = re.compile(r"\s*>>> ?")
CONTINUATION = re.compile(r"\s*\.\.\.(?: |$)")
# How a printed value starts. Any other line below an example is the learner's own code.
RESULT = re.compile(r"""\s*(?:[-\[({<'"\d]|(?:array|dtype|np\.[a-z]+\d+)\(|(?:True|False|None|nan|inf)\s*$|\.\.\.)""")


class Unprompted(NamedTuple):
    code: str  # every line is where it was
    examples: set[int]  # the numbers of the lines that had a `>>>`, from 1


def without_prompts(text: str) -> Unprompted:
    lines: list[str] = []
    examples = set()
    is_below_example = False
    for number, line in enumerate(textwrap.dedent(text).split("\n"), start=1):
        if prompt := PROMPT.match(line):
            examples.add(number)
            line, is_below_example = line[prompt.end() :], True
        elif is_below_example and lines[-1] and (prompt := CONTINUATION.match(line)):
            line = line[prompt.end() :]
        elif is_below_example and RESULT.match(line):
            line = ""
        else:
            is_below_example = False
        lines.append(line)
    return Unprompted("\n".join(lines), examples)
