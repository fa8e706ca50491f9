from contextlib import ExitStack, suppress
from pathlib import Path

import click

from fishbook.authors.handing_out import for_students
from fishbook.basics.paths import shown
from fishbook.basics.words import Words, listed, say
from fishbook.cli.language import CODES, code_of
from fishbook.cli.speaking import learners_command, option
from fishbook.cli.teaching import refuse_both
from fishbook.report import Line, show
from fishbook.site.build import assembling, folder, serving, tools
from fishbook.site.build.handout import handout
from fishbook.workspace.assigning import Given
from fishbook.workspace.assignments import read_assignment, remarks_on
from fishbook.workspace.packs import installed_catalog

PORT = 8642  # one that few other programs use


@learners_command(
    "site",
    say("Write a web site on which the exercises run, with nothing to install."),
    say(
        "Put FOLDER on any static host, or add --serve to use it on this computer. Building needs Node.js, and the "
        "internet the first time."
    ),
)
@click.argument("out", metavar="FOLDER", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@option("--chapters", metavar="1-5", help=say("The chapters to write. By default, all of them."))
@option(
    "--assignment",
    "file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=say("An assignment, in place of whole chapters."),
)
@option(
    "--lang", metavar=CODES, help=say("The language of a first visit. By default, the assignment's, or the browser's.")
)
@option("--serve", is_flag=True, help=say("Then serve it, to this computer only."))
@option("--port", type=click.IntRange(0, 65535), default=PORT, metavar=str(PORT), help=say("The port for --serve."))
def command(out: Path, chapters: str | None, file: Path | None, lang: str | None, serve: bool, port: int) -> None:
    refuse_both(chapters, file)
    code = code_of(lang) if lang else None
    assignment = read_assignment(file) if file else None
    catalog = installed_catalog()
    chosen = catalog.select(chapters)
    items = [*map(catalog.item, assignment.points)] if assignment else [i for one in chosen for i in one.items]
    folder.require_room(out)
    tools.require_tools()
    with ExitStack() as stack:
        server = stack.enter_context(serving.server_for(out, port)) if serve else None
        _tell(say("Building the site. The first time, this fetches its parts, and takes a minute or so."))
        packs = for_students(item.chapter.pack for item in items)
        given = Given(file, assignment, packs) if file and assignment else None
        code = code or (assignment.language if assignment else None)
        folder.write(out, assembling.site_files(handout(chosen, packs, given), code))
        _tell(say("Wrote {file}", file=shown(out)), *(remarks_on(assignment) if assignment else ()))
        if elsewhere := [item.id for item in items if item.needs]:
            _tell(say("These need the installed kit, and are marked so: {ids}.", ids=listed(elsewhere)))
        if not server:
            _tell(say("Put that folder on any static host. To use it on this computer, add --serve."))
            return
        address = f"http://{serving.THIS_COMPUTER}:{server.server_port}/"
        _tell(say("Open {address} in your browser. Ctrl-C stops the server.", address=address))
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _tell(*lines: Words) -> None:
    show(map(Line, lines))
