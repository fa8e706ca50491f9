"""`fishbook train --compare`: list the kept runs, and draw them on one chart."""

from collections.abc import Mapping
from pathlib import Path

from fishbook import report
from fishbook.authoring import Chapter, FishbookError, counted, say
from fishbook.demos import curves, kept_runs
from fishbook.demos.figures import FigureOutput
from fishbook.demos.kept_runs import KeptRun, described
from fishbook.demos.settings import as_options

MOST_DRAWN = 8  # more curves cannot be told apart


def compare(workspace: Path, chapter: Chapter | None, save: Path | None) -> None:
    output = FigureOutput("train-compare", save)
    paths = [path for path in kept_runs.every(workspace) if not chapter or kept_runs.chapter_of(path) == chapter.id]
    runs: dict[str, KeptRun] = {}
    lines = []
    for path in paths:
        try:
            run = runs[path.stem] = kept_runs.run_in(path)
        except FishbookError as error:
            lines.append(report.Line(str(error), "yellow"))
        else:
            options = as_options(run.settings | {"seed": run.seed})
            lines += [report.Line(described(path.stem, run), "cyan"), report.Line(options, indent=2)]
    report.show(report.folded(lines))
    if not runs:
        raise kept_runs.none_yet(f"train {chapter.id}" if chapter else "train")
    drawn = dict(list(runs.items())[-MOST_DRAWN:])
    caption = say("Each run is named with the settings in which it differs from the others of its chapter.")
    title = counted(len(drawn), "Your latest run", "Your latest {count} runs")
    with output.drawing(title, caption, (11, 5 + 0.25 * len(drawn))) as figure:
        curves.draw_together(
            figure, {f"{described(name, run)}  {_own(run, drawn)}": run for name, run in drawn.items()}
        )


def _own(run: KeptRun, runs: Mapping[str, KeptRun]) -> str:
    others = [other.settings | {"seed": other.seed} for other in runs.values() if other.chapter == run.chapter]
    values = run.settings | {"seed": run.seed}
    return as_options({name: value for name, value in values.items() if any(o.get(name) != value for o in others)})
