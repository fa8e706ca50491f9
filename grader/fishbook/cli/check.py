import json
import os
import sys
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click

from fishbook import report
from fishbook.cli.terminal import show
from fishbook.engine.load.clock import skip_breakpoints
from fishbook.engine.marking import Marker
from fishbook.errors import FishbookError
from fishbook.survey import survey
from fishbook.workspace import Workspace


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option(
    "--only",
    multiple=True,
    metavar="ID",
    help="Check only this exercise, or a chapter such as ch03. May be given several times.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON, and nothing else.")
@click.option("--full", is_flag=True, help="Train for as long as the book does.")
def command(paths: tuple[Path, ...], only: tuple[str, ...], as_json: bool, full: bool) -> None:
    """Check your workspace once, or any files, notebooks and folders of your own.

    Definitions are found by their names, and the scripts around them are not run. The definitions themselves run with
    your own rights, so use `fishbook grade` for other people's code.

    The exit status is 0 when everything passes, and 1 when something fails or is still to do.
    """
    for path in (path for path in paths if not path.exists()):
        raise FishbookError(f"{path} does not exist. To check one exercise: {report.command('check --only NAME')}")
    if full:
        click.echo(report.FULL, err=True)
    try:
        with _nothing_but_json() if as_json else nullcontext():
            found = survey(paths or [Workspace.here().folder], only, Marker(full=full))
    except BdbQuit:
        raise click.Abort from None
    if as_json:
        click.echo(json.dumps(found.to_json(), indent=1))
    else:
        show(report.Line(problem, "red") for problem in found.problems)
        show(report.Line(remark, "yellow") for remark in found.remarks)
        if found.results:
            show(report.course_work(found.results) if found.is_course_work else report.own_files(found.results))
    sys.exit(0 if found.all_passed else 1)


@contextmanager
def _nothing_but_json() -> Iterator[None]:
    """No debugger's prompt, and what another program prints goes to standard error."""
    skip_breakpoints()
    standard_output = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(standard_output, 1)
