import sys
from pathlib import Path

import click


@click.command("grade")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Where the results go.")
@click.option("--chapters", "selection", default="1-5", metavar="1-5", help="The chapters to grade. By default, 1-5.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Students at a time. By default, one for each core.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="For the checks' inputs. By default, a private one.")
@click.option("--name-encoding", default="utf-8", metavar="gbk", help="Of the names in zips made on Windows.")
@click.option("--unconfined", is_flag=True, help="Let students' code reach your files and network, as you can.")
def command(
    source: Path, out: Path, selection: str, jobs: int | None, seed: int | None, name_encoding: str, unconfined: bool
) -> None:
    """Grade a class: a folder with one entry for each student, or an LMS's zip.

    It writes grades.csv, a feedback page for each student, and index.html, a picture of the class. Stop it at any
    time: the same command goes on from there, and grades again only what has changed.

    The exit status is 0 when every student has a result.
    """
    from fishbook.classroom import sheets, workers
    from fishbook.classroom.grading import INDEX, grade_class
    from fishbook.classroom.intake import read_roster
    from fishbook.classroom.intake.names import some
    from fishbook.classroom.summary import named
    from fishbook.cli.terminal import show
    from fishbook.confinement import require_confinement
    from fishbook.engine import catalog
    from fishbook.report import Line

    chapters = catalog.chapters(selection)
    if not unconfined:
        require_confinement("add --unconfined")
    roster = read_roster(source, name_encoding, out)
    count = len(roster.students)
    origin = f" from {roster.layout}" * (roster.layout != "folder")
    show([Line(f"Grading {named([c.id for c in chapters])} for {_students(count)}{origin}.")])
    show([Line("Their code runs unconfined, with your own rights.", "yellow")] * unconfined)
    with click.progressbar(length=count, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        summary = grade_class(
            roster,
            out,
            chapters,
            jobs=jobs or workers.cores(),
            seed=seed,
            confined=not unconfined,
            advance=lambda: bar.update(1),
        )

    failed = [row for row in summary.rows if row.points is None]
    flagged = [row.student.name for row in summary.rows if row.flags]
    graded = count - len(failed) - summary.unchanged
    lines = [Line(f"{graded} graded, {summary.unchanged} unchanged since the last run.", "green")]
    if summary.points:
        lines.append(Line(f"The median is {summary.median:.1f} of {summary.max_points:g} points."))
    if summary.removed:
        lines.append(Line(f"Removed the results of {_students(summary.removed)} no longer in {source}."))
    lines += [Line(flag, "yellow") for flag in summary.flags]
    if flagged:
        lines.append(Line(f"Flagged, so look before you hand out grades: {some(flagged, 8)}.", "yellow"))
    lines += [Line(f"{row.student.name}: {row.flags[0]}", "red") for row in failed]
    lines += [Line(f"Import {out / name} into {roster.layout}.") for name in sheets.import_file(roster)]
    show([*lines, Line(f"Open {out / INDEX}")])
    sys.exit(1 if failed else 0)


def _students(count: int) -> str:
    return f"{count:,} student{'s' * (count != 1)}"
