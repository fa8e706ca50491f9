"""How a chapter declares its training run, and how a run and its settings are chosen."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import click

from fishbook.engine import catalog
from fishbook.authoring import Chapter
from fishbook.engine.work import Work
from fishbook.basics.errors import FishbookError
from fishbook.demos.own_code import Demo, declared, require


class Setting(NamedTuple):
    """A hyperparameter. The one called `batch_size` is the option --batch-size, and `settings.batch_size` to a run."""

    name: str
    default: Any
    type: "click.ParamType[Any]"
    help: str

    def at(self, default: Any) -> "Setting":
        return self._replace(default=default)


STEPS = Setting("steps", 10_000, click.IntRange(1, 1_000_000), "How many times to update the weights.")
BATCH_SIZE = Setting("batch_size", 100, click.IntRange(1, 10_000), "How many images each step learns from.")
LEARNING_RATE = Setting("learning_rate", 0.1, click.FloatRange(0, 1e6, min_open=True), "How far each step goes.")
HIDDEN_SIZE = Setting("hidden_size", 50, click.IntRange(1, 1_000), "How many neurons a hidden layer has.")
WEIGHT_INIT_STD = Setting("weight_init_std", 0.01, click.FloatRange(0, 100), "How large the first weights are.")


def own_loop(own: Any, network: Any, data: Sequence[Any], settings: Any) -> None:
    """The learner's `train`, with its usual arguments. `data` is x_train, t_train, x_test, t_test; t is one-hot."""
    own.train(network, *data, settings.steps, settings.batch_size, settings.learning_rate)


@dataclass(frozen=True)
class Run(Demo):
    """A chapter's `training.py` has one of these, called `run`.

    The kit follows the loop through the network: each call of `gradient` is a step, and it records what `loss` and
    `accuracy` give. It works out an accuracy in small batches, so a loop may ask for a whole set's at once.
    """

    settings: Sequence[Setting]  # STEPS and BATCH_SIZE, at least
    network: Callable[[Any, Any], Any]  # (own, settings) -> a new network
    loop: Callable[[Any, Any, Sequence[Any], Any], None] = own_loop
    flatten: bool = True  # False gives images of shape (N, 1, 28, 28)
    measured_images: int = 60_000  # a slow network takes its training accuracy from only the first so many
    threads: int | None = 1  # small matrices lose more by sharing out the work than they gain; None uses every core

    def chosen(self, typed: Mapping[str, str | None], chapter: Chapter) -> dict[str, Any]:
        """The value of each setting, from what was typed for the options of all chapters."""
        settings = {setting.name: setting for setting in self.settings}
        values = {setting.name: setting.default for setting in self.settings}
        for name, text in typed.items():
            if text is None:
                continue
            if name not in settings:
                raise FishbookError(f"{chapter.id} has no {flag(name)}. It has {', '.join(map(flag, settings))}.")
            try:
                values[name] = settings[name].type.convert(text, None, None)
            except click.BadParameter as error:
                raise FishbookError(f"{flag(name)}: {error.message.replace(' range.', '.')}") from error
            if isinstance(values[name], float) and math.isnan(values[name]):  # NaN slips through any range
                raise FishbookError(f"{flag(name)}: {text} is not a number.")
        return values


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def runs() -> dict[Chapter, Run]:
    return {chapter: run for chapter in catalog.chapters() if (run := declared(chapter, "training").get("run"))}


def options() -> list[click.Option]:
    """One option for each setting that any chapter has."""
    by_name: dict[str, dict[str, Setting]] = {}
    for chapter, run in runs().items():
        for setting in run.settings:
            by_name.setdefault(setting.name, {})[chapter.id] = setting
    return [_option(settings) for settings in by_name.values()]


def _option(by_chapter: dict[str, Setting]) -> click.Option:
    first, chapters = next(iter(by_chapter.values())), dict[Any, list[str]]()
    for chapter_id, setting in by_chapter.items():
        chapters.setdefault(setting.default, []).append(chapter_id)
    defaults = "; ".join(f"{default} in {', '.join(ids)}" for default, ids in chapters.items())
    if len(chapters) == 1 and len(by_chapter) == len(runs()):
        defaults = str(first.default)
    metavar = "|".join(getattr(first.type, "choices", [first.type.name.split()[0].upper()]))
    return click.Option([flag(first.name)], metavar=metavar, help=f"{first.help} [default: {defaults}]")


def choose(typed: str | None, work: Work) -> tuple[Chapter, Run]:
    """The run of the chapter that was typed, or else the latest one that is ready, or else the first."""
    every = runs()
    if typed is None:
        here = [chapter for chapter in every if chapter in work.chapters] or list(every)[:1]
        chapter = next((chapter for chapter in reversed(here) if not every[chapter].waiting(work)), here[0])
    else:
        number = typed.lower().removeprefix("ch").lstrip("0")
        by_number = {chapter.id[2:].lstrip("0"): chapter for chapter in every}
        if number not in by_number:
            raise FishbookError(f"There is nothing to train in {typed}. Choose from {', '.join(c.id for c in every)}.")
        chapter = by_number[number]
    require(chapter, work)
    every[chapter].require_solved(work, f"Training {chapter.id}")
    return chapter, every[chapter]
