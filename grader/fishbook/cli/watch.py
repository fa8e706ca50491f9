import click

from fishbook.workspace.folder import Workspace


@click.command("watch")
def command() -> None:
    """Check your work every time you save, and show what to do next.

    Leave it running beside your editor. Press h for a hint, l for the list of exercises, and q to quit.
    """
    from fishbook.watch.loop import watch

    watch(Workspace.here())
