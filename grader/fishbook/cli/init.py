from pathlib import Path

import click

from fishbook import report
from fishbook.engine import catalog
from fishbook.engine.results import shown
from fishbook.workspace import Workspace


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path), required=False)
@click.option("--chapters", metavar="1-5", help="The chapters to write. By default, all of them.")
def command(folder: Path | None, chapters: str | None) -> None:
    """Write the exercises into FOLDER/exercises.

    Nothing is ever overwritten. In an existing workspace, this adds the chapters that it lacks.
    """
    start = folder or Path.cwd()
    workspace = Workspace.around(start)
    if workspace is None or (folder and workspace.folder != folder):
        workspace = Workspace(start / "exercises")
    new = workspace.add(catalog.chapters(chapters))
    for chapter in new:
        click.echo(f"Wrote {shown(workspace.path(chapter))}")
    if not new:
        click.echo(f"{shown(workspace.folder)} already has these chapters. Nothing was changed.")
    go_there = (
        "Run" if Workspace.around(Path.cwd()) == workspace else f"Go into {shown(workspace.folder.parent)} and run"
    )
    click.echo(f"{go_there} `{report.command('watch')}` or `pytest exercises`.")
