"""Explain a syntax error, above all those that come from the keyboard."""

import re
import unicodedata

from fishbook.authoring import Cause
from fishbook.engine.load.parsing import MERGE_CONFLICT
from fishbook.engine.load.source import Source

# What Chinese and Japanese keyboards type, where Unicode itself names no plain twin.
TWINS = dict(zip("。、“”‘’【】「」《》ー—−–×", ".,\"\"''[][]<>----*", strict=True))


def explain_syntax(error: SyntaxError, source: Source) -> Cause:
    filename, lineno = str(error.filename), error.lineno or 1
    line = source.quote(filename, lineno)
    if error.msg == MERGE_CONFLICT:
        message = (
            "Git left two versions of this code, between lines of <<<<<<<, ======= and >>>>>>>: a merge conflict. "
            "Keep the one that you want, and delete the other and those three lines."
        )
        return Cause("merge-conflict", f"{message}\n{line}")
    if "\ufffd" in line.partition("#")[0] or ("\ufffd" in source.cells[filename].text and "unicode" in error.msg):
        message = 'Some bytes here are not UTF-8. In your editor, choose "Save As", then the encoding UTF-8.'
        return Cause("wrong-encoding", f"{message}\n{line}")
    if code_point := re.search(r"U\+([0-9A-F]{4,6})", error.msg):
        return _wrong_character(chr(int(code_point[1], 16)), line)
    if isinstance(error, TabError) or (isinstance(error, IndentationError) and _mixes_tabs(source, filename)):
        message = "Tabs and spaces are mixed in the indents. They look alike, but Python tells them apart. Use spaces."
        return Cause("tabs-and-spaces", f"{message}\n{line}")
    if isinstance(error, IndentationError):
        return Cause("wrong-indent", f"A line is not indented as Python expects: {error.msg}.\n{line}")
    if error.msg == "invalid decimal literal":
        return Cause("syntax-error", f"A number runs into a name here. A product needs its *, as in 2 * h.\n{line}")
    return Cause("syntax-error", f"Python cannot read this line. Syntax error: {error.msg}\n{line}")


def _wrong_character(character: str, line: str) -> Cause:
    # Its name is given too, since some consoles cannot show it, and a space shows nowhere.
    found = f"'{character}' ({unicodedata.name(character, 'an invisible character').lower()})"
    twin = TWINS.get(character) or unicodedata.normalize("NFKC", character)
    if not twin.isascii():
        return Cause("invalid-character", f"Python cannot read the character {found}. Delete it.\n{line}")
    return Cause(
        "full-width-character",
        f"This line has the full-width or special character {found}. Switch your keyboard to English, and type "
        f"{'a plain space' if twin == ' ' else f'`{twin}`'} instead.\n{line}",
    )


def _mixes_tabs(source: Source, filename: str) -> bool:
    return len(set("".join(re.findall(r"^[ \t]+(?=\S)", source.cells[filename].text, re.MULTILINE)))) == 2
