"""What to run: one item's probes, on some of the learner's definitions."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from os import getcwd  # the real one, even while a guard is up
from pathlib import Path
from typing import Any, NamedTuple

from fishbook.authoring import Check, EndToEnd, Exercise, Item, Note
from fishbook.engine.catalog import Catalog, before
from fishbook.engine.run import facts
from fishbook.engine.run.adapters import Adapter
from fishbook.engine.run.cases import Cases
from fishbook.engine.run.experiment import Experiment
from fishbook.engine.run.study import Study, after_the_last

# Anyone may see these seeds' inputs. They settle the points, and all that a student reads comes from them.
PRACTICE_SEEDS = (0, 1, 2)

# Seconds of processor time. The inputs are so small that a call in plain Python loops needs a tenth of this at most.
CALL_SECONDS = 2.0
SECONDS_AFTER_A_TIMEOUT = 0.2
EXERCISE_SECONDS = 60.0  # for all the calls of one exercise together
END_TO_END_SECONDS = 10.0  # from one report of progress to the next. In all, it has as long as an exercise
FULL_SECONDS = 4 * 3600.0


class Home(NamedTuple):
    """Where an answer is."""

    path: str
    name: str
    stop: int | None  # see `Source.up_to`


class Request(NamedTuple):
    item: Item
    homes: Mapping[Exercise, Home]
    given: Sequence[Exercise]  # for which the oracle stands in
    seed: int
    full: bool = False
    for_notes: bool = False  # run the probes of its notes, not of its checks
    timed_out: bool = False  # an earlier try ran out of time, so this one gets little
    as_kernel: bool = False  # an error in a notebook ends its cell
    is_hasty: bool = False  # see `Relevance`
    only: Sequence[str] = ()  # the ids of the checks to run, if not all
    cases: Cases | None = None  # from the sweep. They count as one more check
    adapter: Adapter | None = None  # for a reader's answer whose interface is not the exercise's
    forms: Sequence[str] = ()  # the narrow forms that it is taken to have
    other_names: Sequence[Sequence[str]] = ()  # see `Program`
    aliases: Sequence[Sequence[str]] = ()  # likewise
    experiments: Sequence[Experiment] = ()  # if there are any, the checks are run once for each
    study: Study | None = None  # of a class that is no exercise, in place of the probes
    watches_numpy: bool = False  # see silent_numpy.py

    @property
    def is_worth_a_pause(self) -> bool:
        """Should a breakpoint stop here? Not in the sweep's dozens of cases, but in the example that it shows."""
        return not self.experiments and self.seed == PRACTICE_SEEDS[0] and (not self.cases or self.cases.is_example)

    @property
    def skipped(self) -> Sequence[str]:
        """The ids of the checks that the answer's interface has no room for."""
        return self.adapter.get("skipped", ()) if self.adapter else ()

    @property
    def checks(self) -> list[Check]:
        checks = [check for check in self.item.checks_for(self.full) if check.id not in self.skipped]
        if self.cases:
            checks = [*checks, self.cases]
        return [check for check in checks if check.id in self.only] if self.only else checks

    @property
    def trials(self) -> Sequence[Check | Note]:
        if self.for_notes and isinstance(self.item, Exercise):
            return [note for note in self.item.notes if not self.only or note.id in self.only]
        return self.checks * (len(self.experiments) or 1)

    @property
    def is_private(self) -> bool:
        return self.seed not in PRACTICE_SEEDS

    @property
    def seconds(self) -> float:
        """The time limit of each call that a probe makes."""
        if isinstance(self.item, EndToEnd):
            return FULL_SECONDS if self.full else END_TO_END_SECONDS
        return SECONDS_AFTER_A_TIMEOUT if self.timed_out else CALL_SECONDS

    @property
    def seconds_in_all(self) -> float:
        return max(self.seconds, EXERCISE_SECONDS)

    @property
    def folder(self) -> Path:
        """Where the last answer's file lies, and so its data files."""
        paths = [home.path for home in self.homes.values()]
        path = paths[-1] if paths else ""
        return _folder_of("" if os.path.isabs(path) else getcwd(), path)

    def only_for(self, cases: Cases) -> "Request":
        return self._replace(cases=cases, only=[cases.id])

    def only_for_notes(self) -> "Request":
        """They cost no points, so they get little time."""
        return self._replace(for_notes=True, timed_out=True, only=())

    def to_json(self) -> dict[str, Any]:
        """Most fields are empty, which is their default, and are left out. So is `given`, if it is the usual."""
        return {name: value for name, value in zip(self._fields, self, strict=True) if value} | {
            "item": self.item.id,
            "seed": self.seed,
            "homes": {exercise.id: home for exercise, home in self.homes.items()},
            "given": None if tuple(self.given) == before(self.item) else [exercise.id for exercise in self.given],
            "cases": self.cases and self.cases.as_json,
        }

    @classmethod
    def from_json(cls, data: Any, catalog: Catalog) -> "Request":
        exercises: dict[str, Any] = catalog.exercises_by_id
        study = facts.from_json(data["study"], Study) if "study" in data else None
        item = after_the_last(catalog) if study else catalog.item(data["item"])
        if study:
            exercises = exercises | {item.id: item}
        unpacked = {
            "item": item,
            "study": study,
            "homes": {exercises[id]: Home(*home) for id, home in data["homes"].items()},
            "given": list(before(item)) if data["given"] is None else [exercises[id] for id in data["given"]],
            "cases": data["cases"] and Cases.from_json(data["cases"], exercises[data["item"]]),
            "experiments": [Experiment.from_json(experiment) for experiment in data.get("experiments", ())],
        }
        return cls(**data | unpacked)


@lru_cache
def _folder_of(start: str, path: str) -> Path:
    return Path(start, path).parent
