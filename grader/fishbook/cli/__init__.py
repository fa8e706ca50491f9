"""The `fishbook` command. Each subcommand is the `command` of a module here, imported only when it is used."""

import errno
import importlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import click

from fishbook.basics import invocation
from fishbook.basics.errors import FishbookError
from fishbook.basics.settling import settle_language
from fishbook.basics.text import as_text
from fishbook.basics.words import Words, say
from fishbook.cli import speaking
from fishbook.cli.clicks_words import translate_click

TOUR = {
    say("Start here"): ["init", "watch", "check", "hint", "reset", "language", "site"],
    say("See what your code can do"): ["plot", "train", "read"],
    say("Find out why your own script won't learn"): ["debug"],
    say("Teach a class"): ["course", "grade", "pack"],
}
# Their own help is English, but everyone reads the list of commands.
FOR_INSTRUCTORS = {
    "course": say("Write an nbgrader course, with one assignment per chapter."),
    "grade": say("Grade a class, from a folder or an LMS's zip."),
    "pack": say("Write and check exercises of your own."),
}


class Context(speaking.Context):
    @property
    def command_path(self) -> str:
        """How the help and the usage errors name the program."""
        return invocation.program()


class Commands(speaking.Command, click.Group):
    context_class = Context

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in TOUR.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.list_commands(ctx):
            return importlib.import_module(f"fishbook.cli.{cmd_name}").command
        if not cmd_name.startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if near := get_close_matches(cmd_name, self.list_commands(ctx), 1):
                ctx.fail(str(say("No such command {name}. Did you mean {near}?", name=repr(cmd_name), near=near[0])))
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in TOUR.items():
            with formatter.section(str(title)):
                formatter.write_dl([(name, self._summary(ctx, name)) for name in names])

    def _summary(self, ctx: click.Context, name: str) -> str:
        if name in FOR_INSTRUCTORS:
            return str(FOR_INSTRUCTORS[name])
        found = self.get_command(ctx, name)
        return found.get_short_help_str(80) if found else ""

    def invoke(self, ctx: click.Context) -> Any:
        with errors_in_one_line():  # here as well as in main, or Click would end with 1, a verdict's status
            return super().invoke(ctx)


@contextmanager
def errors_in_one_line() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except FishbookError as error:
        _fail(str(error))
    except OSError as error:
        is_closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or is_closed_on_windows:
            _leave()  # the pipe's reader, such as `head`, has seen all that it wants
        reason = error.strerror or str(error)
        if error.filename:
            _fail(say("{file}: {reason}.", file=str(error.filename), reason=reason))
        _fail(say("{reason}.", reason=reason))


def _fail(message: Words) -> NoReturn:
    with suppress(OSError):
        click.echo(as_text(str(say("Error: {message}", message=message))), err=True)
    _leave()


def _leave() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)


@click.group(
    cls=Commands,
    works_on=None,
    paragraphs=(
        say("Exercises for readers of Deep Learning from Scratch, from logic gates to a network that reads digits."),
        say(
            "Make a workspace with init, then leave watch running beside your editor. Fill in a stub, save, and read "
            "the verdict. For more on one command: fishbook COMMAND --help"
        ),
    ),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="fishbook", cls=speaking.Option, help=say("Show the version and exit."))
@click.pass_context
def group(ctx: click.Context) -> None:
    if ctx.invoked_subcommand in FOR_INSTRUCTORS:  # a learner's command does this once it knows its paths
        speaking.settle()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a cp1252 console cannot show a Chinese file name
    settle_language()  # for usage errors, which come before any command
    if sys.stdout is None:
        sys.exit(str(say("Error: The standard output is closed, so nothing could be shown.")))
    translate_click()
    with errors_in_one_line():
        group(prog_name="fishbook")
