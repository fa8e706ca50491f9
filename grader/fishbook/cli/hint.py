import sys
from pathlib import Path

import click

from fishbook.report import hints
from fishbook import report
from fishbook.cli.terminal import show
from fishbook.sandbox import LocalLauncher
from fishbook.engine import catalog
from fishbook.engine.checker import Checker
from fishbook.sandbox.own_code import LocalRunner
from fishbook.report import Line
from fishbook.watch import focus
from fishbook.workspace.folder import Workspace


@click.command("hint")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--step", type=click.IntRange(1, hints.STEPS), help="Show the hints up to this one, and ask nothing.")
def command(name: str | None, step: int | None) -> None:
    """Get a hint, in three steps from a nudge to nearly the code.

    With no ID, the hint is for the exercise that you are working on.
    """
    if name and not Workspace.around(Path.cwd()):  # as for a reader who works in notebooks
        exercise = catalog.find(name)
        show([Line(exercise.id)])
    else:
        with LocalLauncher() as launcher:
            prober = LocalRunner(launcher, can_debug=False)  # a hint was asked for, not a debugger
            work = Workspace.here().work(Checker(runner=prober))
            found = catalog.find(name, work.items) if name else focus.current_in(work)
            if found is None:
                show([Line("Every exercise passes. Well done!", "green")])
                return
            exercise = found
            show(report.details(work.result(exercise)))

    can_ask = step is None and sys.stdin.isatty() and sys.stdout.isatty()
    for number in range(1, hints.STEPS + 1):
        show([Line(), *hints.lines(exercise, number)])
        if (step or 1) <= number < hints.STEPS and not (can_ask and _wants_more()):
            more = report.command(f"hint {report.short_name(exercise)} --step {number + 1}")
            show([Line(), Line(f"For the next hint: {more}")])
            return


def _wants_more() -> bool:
    click.echo("\nPress Enter for the next hint, or any other key to try it yourself.")
    try:
        return click.getchar() in ("\r", "\n")
    except (KeyboardInterrupt, EOFError):
        return False
