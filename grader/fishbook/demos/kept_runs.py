"""The runs that a workspace keeps: one .npz file each, with no pickle in it. docs/reading.md describes the format."""

import io
import itertools
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fishbook import report
from fishbook.authoring import Array, FishbookError, Words, listed, say
from fishbook.basics.files import write_whole
from fishbook.basics.paths import shown
from fishbook.demos.weights import Weights

FORMAT = 1
FOLDER = ".runs"  # beside the chapter files. The dot keeps it out of all that is checked or graded
NAME = re.compile(r"(?P<chapter>\w+)-(?P<number>[0-9]+)\.npz")


class Unusable(FishbookError):
    """A kept run that only a new training can replace."""


class KeptRun(NamedTuple):
    chapter: str
    settings: dict[str, Any]
    seed: int
    is_finished: bool  # False after Ctrl-C
    losses: Array  # one for each step
    accuracies: Array  # rows of (step, on the training set, on the test set)

    @property
    def accuracy(self) -> float | None:
        """On the test set. That of a run which was stopped is not known."""
        return float(self.accuracies[-1, 2]) if self.is_finished else None


def described(name: str, run: KeptRun) -> Words:
    if run.accuracy is None:
        # Translators: {name} is the name of a training run, such as ch05-2.
        return say("{name}: stopped at step {step:,}", name=name, step=len(run.losses))
    # Translators: {name} is the name of a training run, such as ch05-2.
    return say("{name}: test accuracy {accuracy:.2%}", name=name, accuracy=run.accuracy)


def keep(workspace: Path, run: KeptRun, weights: Weights) -> Path:
    about = {"format": FORMAT, "chapter": run.chapter, "settings": run.settings, "seed": run.seed}
    arrays: dict[str, Any] = {
        "about": np.array(json.dumps(about | {"finished": run.is_finished})),
        "losses": run.losses,
        "accuracies": run.accuracies,
    }
    for group, members in weights._asdict().items():
        arrays |= {f"{group}/{name}": array for name, array in members.items()}
    contents = io.BytesIO()
    np.savez(contents, **arrays)
    path = _claim(workspace / FOLDER, run.chapter)
    try:
        write_whole(path, contents.getvalue())
    finally:
        if not path.stat().st_size:
            path.unlink()
    return path


def _claim(folder: Path, chapter: str) -> Path:
    """Make an empty file with the next number, so that two runs that end together cannot take one name."""
    folder.mkdir(exist_ok=True)
    numbers = itertools.count(max(map(_number, _files(folder)), default=0) + 1)
    while True:
        path = folder / f"{chapter}-{next(numbers)}.npz"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.npz") if NAME.fullmatch(path.name)]


def _number(path: Path) -> int:
    return int(path.stem.rpartition("-")[2])


def chapter_of(path: Path) -> str:
    return path.stem.rpartition("-")[0]


def every(workspace: Path) -> list[Path]:
    """The oldest first. An empty file is only a claim to a name."""
    return sorted((path for path in _files(workspace / FOLDER) if path.is_file() and path.stat().st_size), key=_number)


def none_yet(arguments: str = "train") -> FishbookError:
    wording = "No trained network is kept here yet. Train one first: {command}"
    return FishbookError(say(wording, command=report.command(arguments)))


def named(typed: str, workspace: Path) -> Path:
    """By its name or number, by its chapter for the latest of that, or by its file."""
    paths = every(workspace)
    for path in reversed(paths):
        names = [path.stem, path.name, str(_number(path)), chapter_of(path)]
        if typed.lower() in map(str.lower, names):
            return path
    if Path(typed).is_file():
        return Path(typed)
    if not paths:
        raise none_yet()
    names = [path.stem for path in reversed(paths)]
    raise FishbookError(say("There is no run called {name}. Choose from {names}.", name=typed, names=listed(names, 8)))


def run_in(path: Path) -> KeptRun:
    with _opened(path) as (about, arrays):
        losses, accuracies = arrays["losses"].astype(float), arrays["accuracies"].astype(float).reshape(-1, 3)
        is_finished = bool(about["finished"])
        if losses.ndim != 1 or not np.isfinite(losses).all() or (is_finished and not len(accuracies)):
            raise ValueError
        return KeptRun(
            str(about["chapter"]), {**about["settings"]}, int(about["seed"]), is_finished, losses, accuracies
        )


def weights_in(path: Path) -> Weights:
    with _opened(path) as (_, arrays):
        groups: dict[str, dict[str, Array]] = {group: {} for group in Weights._fields}
        for key in arrays:
            group, _, name = key.partition("/")
            if group in groups:
                groups[group][name] = arrays[key]
                if groups[group][name].dtype.kind not in "biuf":
                    raise ValueError
        if groups["proof"] and len(groups["proof"]["samples"]) != len(groups["proof"]["outputs"]):
            raise ValueError
        return Weights(**groups)


def damaged(path: Path) -> Unusable:
    wording = "{file} is damaged, or is not a run of fishbook's. Delete it, or train again: {command}"
    return Unusable(say(wording, file=shown(path), command=report.command("train")))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, Any]]:
    with path.open("rb") as file:
        try:
            arrays = np.load(file, allow_pickle=False)
            about = json.loads(arrays["about"].item())
            if about["format"] > FORMAT:
                wording = "A newer fishbook wrote {file}. Update fishbook, or train again: {command}"
                raise Unusable(say(wording, file=shown(path), command=report.command("train")))
            yield about, arrays
        except FishbookError:
            raise
        except Exception as error:  # zipfile, NumPy and json each have several errors for a damaged file
            raise damaged(path) from error
