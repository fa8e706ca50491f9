import shutil
from pathlib import Path

import click

from fishbook.basics import invocation
from fishbook.cli.terminal import show
from fishbook.engine import catalog
from fishbook.basics.paths import shown
from fishbook.report import Line
from fishbook.workspace.folder import Workspace


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path), required=False)
@click.option("--chapters", metavar="1-5", help="The chapters to write. By default, all of them.")
def command(folder: Path | None, chapters: str | None) -> None:
    """Write the exercises into FOLDER/exercises.

    Your work is never overwritten. In an existing workspace, this adds the files that it lacks.
    """
    start = folder or Path.cwd()
    workspace = Workspace.around(start)
    if workspace is None or (folder and workspace.folder != folder):
        workspace = Workspace(start / "exercises")
    written = workspace.add(catalog.chapters(chapters))
    show(Line(f"Wrote {shown(path)}") for path in written)
    if not written:
        show([Line(f"{shown(workspace.folder)} already has these chapters. Nothing was changed.")])
    if Workspace.around(Path.cwd()) == workspace:
        advice, program = "Run", invocation.program()
    else:
        home = workspace.folder.parent if workspace.folder.name == "exercises" else workspace.folder
        advice, program = f"Go into {shown(home)} and run", invocation.program(home)
    once = "pytest exercises" if program == "fishbook" and shutil.which("pytest") else f"{program} check"
    show([Line(f"{advice} `{program} watch` or `{once}`.")])
