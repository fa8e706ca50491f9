from pathlib import Path

import click

save_option = click.option(
    "--save", type=click.Path(path_type=Path), help="Save the picture as this PNG file, and open no window."
)


@click.command("plot")
@click.argument("name", required=False)
@save_option
def command(name: str | None, save: Path | None) -> None:
    """Draw a picture with your own functions. With no NAME, list the pictures.

    It opens in a window. Where there is no screen, it is saved as a PNG file in the current folder.
    """
    from fishbook.demos import pictures
    from fishbook.report import folded, show
    from fishbook.workspace.folder import Workspace

    work = Workspace.here().work()
    if name is not None:
        pictures.plot(name, work, save)
    elif save:
        raise click.UsageError("--save needs the NAME of a picture. Leave it out to list them.")
    else:
        show(folded(pictures.listing(work)))
