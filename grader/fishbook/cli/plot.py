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
    from fishbook.cli.terminal import show
    from fishbook.demos import gallery
    from fishbook.demos.figures import FigureOutput
    from fishbook.workspace.folder import Workspace

    work = Workspace.here().work()
    if name is None:
        if save:
            raise click.UsageError("--save needs the NAME of a picture. Leave it out to list them.")
        show(gallery.listing(work))
        return
    picture = gallery.find(name, work)
    picture.require_solved(work, f"The picture {picture.name}")
    easel = FigureOutput(picture.name, save)
    figure = easel.figure(picture.title, picture.caption, picture.size)
    with picture.own_code(work) as own:
        picture.draw(figure, own)
    easel.present(figure)
