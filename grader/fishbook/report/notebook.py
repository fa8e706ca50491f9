"""What a notebook's test cell shows, whether a student runs it or nbgrader has it graded."""

from dataclasses import replace
from pathlib import PurePath

import click

from fishbook.authoring import Message, Words, say
from fishbook.basics.words import Place, quoted
from fishbook.engine import Result
from fishbook.report.lines import Line
from fishbook.report.verdict import details, place

NAME = PurePath("this notebook.ipynb")  # what the engine is told that the notebook is called


class Score(float):
    """nbgrader reads the points from a cell's printed value, which `%precision` would round for a plain float."""

    def __repr__(self) -> str:
        return float.__repr__(self)

    def _repr_html_(self) -> str:
        return "<span></span>"  # the verdict has already said the points, in words


def score(result: Result, points: float) -> Score:
    # A hair above the cell's points would make nbgrader give up on the whole submission.
    return Score(points if result.share == 1 else min(round(points * result.share, 2), points))


def verdict(result: Result, points: float) -> str:
    """The terminal's words. A cell goes by the number in brackets that Jupyter shows beside it."""
    result = replace(result, notes=list(map(_without_file_name, result.notes)))
    earned = say("{earned:g} of {points:g} points", earned=score(result, points), points=points)
    return "".join(f"{_styled(line)}\n" for line in [*details(result, _place, _quote), Line(earned)])


def _styled(line: Line) -> str:
    # Jupyter shows a bold colour darker, and plain yellow is hard to read on white.
    return click.style(line.text, fg=line.colour, bold=True) if line.colour else line.text


def _place(result: Result) -> Words:
    if not result.path or result.path.name != NAME.name:
        return place(result)
    return "" if result.cell is None else say("cell [{cell}], line {line}", cell=result.cell, line=result.line or 1)


def _quote(place: Place) -> Message:
    if place.cell is None or PurePath(place.file).name != NAME.name:
        return quoted(place)
    return say("cell [{cell}], line {line}:  {code}", cell=place.cell, line=place.line, code=place.code)


def _without_file_name(note: Words) -> Words:
    if isinstance(note, str):
        return note
    values = tuple((gap, "This notebook" if value == NAME.name else value) for gap, value in note.values)
    return note._replace(values=values)
