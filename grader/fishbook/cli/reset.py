import click

from fishbook.engine import catalog
from fishbook.basics.paths import shown
from fishbook.basics.text import as_text
from fishbook.workspace.folder import Workspace


@click.command("reset")
@click.argument("name", metavar="ID")
def command(name: str) -> None:
    """Start one exercise again from its stub. A copy of your code is kept.

    The rest of the file stays as it is. Save the file in your editor first.
    """
    from fishbook.workspace.reset import reset

    workspace = Workspace.here()
    exercise = catalog.find(name, catalog.exercises(workspace.chapters))
    file = as_text(shown(workspace.path(exercise.chapter)))
    if copy := reset(workspace, exercise):
        click.echo(f"{exercise.id} is a stub again, in {file}. If your editor has that file open, let it reload.")
        click.echo(f"The file as it was, with your code, is kept as {as_text(shown(copy))}")
    else:
        click.echo(f"{exercise.id} is already a stub, in {file}. Nothing was changed.")
