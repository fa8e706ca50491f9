import sys
from functools import cached_property
from pathlib import Path

import click

from fishbook.basics.words import say
from fishbook.cli.plot import save_option
from fishbook.cli.speaking import Command, learners_command, option


class WithSettings(Command):
    """The chapters declare the hyperparameters. They are looked up late, so that `fishbook --help` need not wait."""

    @cached_property
    def settings(self) -> list[click.Option]:
        from fishbook.demos.options import options
        from fishbook.demos.runs import runs
        from fishbook.workspace.packs import installed_catalog

        return options(runs(installed_catalog()))

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self.settings, *super().get_params(ctx)]


@learners_command(
    "train",
    say("Train your own network, and see its learning curves."),
    say("With no CHAPTER, it takes the latest one whose network is ready. Ctrl-C stops, and keeps the curves so far."),
    say("Every run keeps its weights in the workspace, for the command read."),
    cls=WithSettings,
)
@click.argument("chapter", required=False)
@option("--numerical", is_flag=True, help=say("Train by numerical gradient, after saying how long that will take."))
@option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="INTEGER", help=say("Another seed, another run.")
)
@option("--compare", is_flag=True, help=say("Do not train: list the kept runs, and draw them on one chart."))
@save_option
def command(
    chapter: str | None, numerical: bool, seed: int, compare: bool, save: Path | None, **typed: str | None
) -> None:
    from fishbook.demos import comparing, runs, settings, trainer
    from fishbook.workspace.folder import Workspace

    workspace = Workspace.here()
    work = workspace.work()
    if compare:
        if numerical or seed or any(text is not None for text in typed.values()):
            raise click.UsageError(
                str(say("--compare does not train, so it takes no settings. Train first, then compare."))
            )
        comparing.compare(workspace.folder, None if chapter is None else runs.named(chapter, work.catalog), save)
        return
    chosen, run = runs.choose(chapter, work)
    sys.exit(trainer.train(work, chosen, run, settings.chosen(typed, chosen, run), seed, numerical, save))
