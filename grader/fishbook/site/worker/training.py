"""The jobs that train the learner's network. The page keeps the run's file, since a worker may be ended at any time."""

import base64
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from fishbook.authoring import Chapter, FishbookError, Run, Setting, Words, say
from fishbook.demos import kept_runs, runs
from fishbook.demos.kept_runs import KeptRun
from fishbook.demos.learning import learn, result_lines
from fishbook.demos.own_code import Parts
from fishbook.demos.settings import value_of
from fishbook.demos.weights import Weights
from fishbook.engine import Crashed
from fishbook.site import blocks
from fishbook.site.blocks import Json
from fishbook.site.worker import page, verdicts
from fishbook.site.worker.curve import LiveProgress
from fishbook.site.worker.files import SiteFiles

SEED = Setting("seed", 0, say("Another seed, another run."), at_least=0, at_most=2**32 - 1)
NO_LIMIT = 1e9  # seconds. A run takes as long as the learner likes, and they have a button to stop it


def run_of(files: SiteFiles, id: str) -> tuple[Chapter, Run]:
    catalog = files.work().catalog
    chapter = runs.named(id, catalog)
    return chapter, runs.runs(catalog)[chapter].for_browser()


def waiting(files: SiteFiles, chapter: str) -> Json:
    """It has no blocks if the run can start."""
    its_chapter, run = run_of(files, chapter)
    ids = [exercise.id for exercise in Parts(files.work(), its_chapter, run.parts).waiting()]
    return {"blocks": verdicts.waiting_for(ids) if ids else []}


def train(files: SiteFiles, chapter: str, settings: dict[str, str], earlier: list[str]) -> Json:
    """`earlier` are the names of the runs that the page keeps. The new one's number follows theirs."""
    its_chapter, run = run_of(files, chapter)
    values, refused = _values(run, settings)
    if refused:
        return {"blocks": [], "refused": refused}
    if (wait := waiting(files, chapter))["blocks"]:
        return wait
    seed, progress = values.pop(SEED.name), LiveProgress(values["steps"])
    remarks: list[Words] = []
    parts = Parts(files.work(), its_chapter, run.parts, remarks.append)
    parts.waiting()  # no check may run from here on, since each sets a time limit
    page.tell({"allow": NO_LIMIT})
    try:
        accuracy, advice, weights = learn(parts, run, SimpleNamespace(**values), seed, progress)
    except FishbookError as error:
        return {"blocks": list(explained(error, files)), "curves": progress.curves()}
    if accuracy is None:  # their code raised KeyboardInterrupt
        return {"blocks": [blocks.paragraph(progress.stopped(), "note")], "curves": progress.curves()}
    result, *warnings = result_lines(run.dataset, accuracy, progress)
    why = "\n".join(map(str, [*warnings, *advice]))  # a line each, as in the terminal
    kept = KeptRun(chapter, values, seed, True, np.array(progress.losses), progress.curve())
    return {
        "blocks": [
            blocks.paragraph(result, "cause"),
            *([blocks.paragraph(why, "note")] if why else []),
            *(blocks.paragraph(words, "soft") for words in remarks),
        ],
        "curves": progress.curves(),
        "isGood": not why,
        "network": _as_file(kept, weights, earlier) if weights else None,
    }


def explained(error: FishbookError, files: SiteFiles) -> Iterator[Json]:
    if isinstance(error, Crashed):
        yield from verdicts.cause_of(error.cause, files)
    else:
        yield blocks.paragraph(str(error), "note")


def _values(run: Run, typed: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, str]]:
    """Each setting's value, or else what is wrong with its text."""
    values, refused = {}, {}
    for setting in [*run.settings, SEED]:
        try:
            values[setting.name] = value_of(setting, typed.get(setting.name, str(setting.default)))
        except FishbookError as error:
            refused[setting.name] = str(error)
    return values, refused


def _as_file(run: KeptRun, weights: Weights, earlier: list[str]) -> Json:
    with tempfile.TemporaryDirectory() as workspace:
        (folder := Path(workspace, kept_runs.FOLDER)).mkdir()
        for name in filter(kept_runs.NAME.fullmatch, earlier):
            (folder / name).touch()
        path = kept_runs.keep(Path(workspace), run, weights)
        return {"name": path.name, "contents": base64.b64encode(path.read_bytes()).decode()}
