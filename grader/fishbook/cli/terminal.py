"""Print a report's lines."""

import os
from collections.abc import Iterable

import click

from fishbook.report import Line


def show(lines: Iterable[Line]) -> None:
    """Click drops the colours where the output is not a terminal."""
    for text, colour in lines:
        click.echo(text if os.environ.get("NO_COLOR") or not colour else click.style(text, fg=colour))
