"""Turn the bytes of a file or a notebook into cells of code."""

import json
import re
import textwrap
from importlib.util import decode_source
from typing import Any, NamedTuple

MEGABYTE = 2**20
CODE_LIMIT = 1 * MEGABYTE
NOTEBOOK_LIMIT = 50 * MEGABYTE  # pictures and other outputs make up most of a notebook
PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun", "%%writefile", "%%file")


class Unreadable(Exception):
    """The text completes a sentence that starts with the file's name."""


class Cell(NamedTuple):
    number: int | None  # None for a .py file, which is one cell
    text: str


class Document(NamedTuple):
    cells: list[Cell]
    chapter_id: str | None = None  # set in the notebooks of a fishbook course


def read(name: str, data: bytes) -> Document:
    document = _notebook(data) if name.lower().endswith(".ipynb") else _script(data)
    if sum(len(cell.text) for cell in document.cells) > CODE_LIMIT:
        raise Unreadable(f"holds more than {CODE_LIMIT // MEGABYTE} MB of code, which is the limit.")
    return document


def _script(data: bytes) -> Document:
    if len(data) > CODE_LIMIT:
        raise Unreadable(f"is larger than {CODE_LIMIT // MEGABYTE} MB, the limit for a .py file.")
    advice = 'Save it as UTF-8 ("Save As", then "Encoding"), or name its encoding in line 1: # coding: gbk'
    if b"\0" in data:
        raise Unreadable("is not text in an encoding that Python reads; it may be UTF-16. Save it as UTF-8.")
    try:
        return Document([Cell(None, decode_source(data))])
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise Unreadable(f"is not valid in its encoding, {error.encoding}, at line {line}. {advice}") from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise Unreadable(f"is not UTF-8, and names no other encoding that Python knows. {advice}") from error


def _notebook(data: bytes) -> Document:
    if len(data) > NOTEBOOK_LIMIT:
        raise Unreadable(
            f"is larger than {NOTEBOOK_LIMIT // MEGABYTE} MB, the limit for a notebook. Clear its outputs."
        )
    try:
        return from_notebook(json.loads(data))
    except UnicodeDecodeError as error:
        raise Unreadable("is not valid UTF-8, the encoding of notebooks. Save it again from Jupyter.") from error
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not a notebook: it is not valid JSON ({error}). Save it again from Jupyter.") from error


def from_notebook(notebook: Any) -> Document:
    """The code cells of a notebook's JSON, numbered from the top with Markdown cells counted."""
    try:
        cells = [
            notebook_cell(number, "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], start=1)
            if cell["cell_type"] == "code"
        ]
        return Document(cells, notebook.get("metadata", {}).get("fishbook", {}).get("chapter"))
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("is not a notebook of Jupyter's format 4. Open it in Jupyter and save it again.") from error


def notebook_cell(number: int, text: str) -> Cell:
    """A cell as IPython sees it: a common indent and prompts are dropped, and `%%bash` and the like hold no Python."""
    text = textwrap.dedent(text.replace("\r\n", "\n"))
    text = re.sub(r"(?m)^%pylab\b.*", "import numpy as np; from numpy import *", text)
    if text.lstrip().startswith(">>>"):  # typed in with the book's prompts
        text = re.sub(r"(?m)^(>>>|\.\.\.) ?", "", text)
    is_python = not text.lstrip().startswith("%%") or text.lstrip().startswith(PYTHON_CELL_MAGICS)
    return Cell(number, text if is_python else "")
