import json
import sys
from pathlib import Path

import click

from fishbook import report
from fishbook.cli.terminal import show
from fishbook.engine.marking import Marker
from fishbook.survey import survey
from fishbook.workspace import Workspace


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@click.option("--only", multiple=True, metavar="ID", help="Check only this exercise. May be given several times.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON, and nothing else.")
@click.option("--full", is_flag=True, help="Train for as long as the book does.")
def command(paths: tuple[Path, ...], only: tuple[str, ...], as_json: bool, full: bool) -> None:
    """Check your workspace once, or any files, notebooks and folders of your own.

    Definitions are found by their names, and the scripts around them are not run. The definitions themselves run with
    your own rights, so use `fishbook grade` for other people's code.

    The exit status is 0 when everything passes, and 1 when something fails or is still to do.
    """
    if as_json:
        sys.breakpointhook = lambda *_, **__: None  # a debugger's prompt is not JSON
    found = survey(paths or [Workspace.here().folder], only, Marker(full=full))
    if as_json:
        click.echo(json.dumps(found.to_json(), indent=1))
    else:
        show(report.Line(problem, "red") for problem in found.problems)
        show(report.Line(remark, "yellow") for remark in found.remarks)
        if found.results:
            show(report.course_work(found.results) if found.is_course_work else report.own_files(found.results))
    sys.exit(0 if found.all_passed else 1)
