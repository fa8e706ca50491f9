"""Chapters, what they ask for, and how that is checked.

A declaration takes its words as a plain literal, and makes of it a sentence that the pack's catalogs can translate.
"""

import ast
import re
import tokenize
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from fishbook.authoring import exported, layers
from fishbook.authoring.causes import Cause
from fishbook.authoring.compare import FLOOR, Difference, differences
from fishbook.authoring.draws import Draw
from fishbook.authoring.forms import NarrowForm, Text, Use, Variation
from fishbook.authoring.mistakes import Edit, Gap, Mistake, WrongCode
from fishbook.authoring.readable import on_readable_inputs
from fishbook.authoring.sections import Section
from fishbook.authoring.slips import Spot, read_toml, spot_of, spot_with
from fishbook.basics.words import Message, Words, say, sentence

if TYPE_CHECKING:
    from fishbook.authoring.pack import Pack

# The function or class under test. Each call gets fresh copies of its arguments, and is recorded.
Subject: TypeAlias = Callable[..., Any]
# Takes the subject and a random generator. It returns plain data (numbers, arrays, lists, dicts), never a verdict.
Probe: TypeAlias = Callable[[Any, Any], Any]
# Takes what a probe returned, and says what is wrong with it.
Rule: TypeAlias = Callable[[Any], Cause | None]
Code = TypeVar("Code", bound=Callable[..., Any])

TOLERANCE = 1e-5  # times the largest expected value
SWEEP_TOLERANCE = 1e-6  # still enough for a result that was stored in float32


class Shared(NamedTuple):
    """An argument that is passed as it is, because the check watches or changes it afterwards."""

    value: Any


@dataclass(frozen=True, eq=False)
class Check:
    """Earns an equal share of the points if its probe returns what it does for the reference, or if `rule` agrees."""

    id: str  # it seeds the inputs, so rewording a sentence changes no grade
    sentence: Words  # what should hold
    probe: Probe
    tolerance: float = TOLERANCE
    rule: Rule | None = None
    floor: float = FLOOR

    def differences(self, yours: Any, expected: Any) -> Iterator[Difference]:
        return differences(yours, expected, self.tolerance, floor=self.floor)


@dataclass(frozen=True, eq=False)
class Domain:
    """All the inputs that the docstring allows. An answer that passes its checks is swept across them."""

    sentence: Words  # what should hold
    probe: Callable[[Subject, Draw], Any]
    tolerance: float
    floor: float  # a difference that never counts, for results that may be near 0
    rule: Rule | None
    mixtures: int  # how many cases are left to chance, beside those that each try one edge
    shows: str | None  # the label of a result that an example prints above its calls, such as a network's weights


@dataclass(frozen=True, eq=False)
class Note:
    """Costs nothing. A right answer gets the message if its probe does not return what it does for the oracle."""

    id: str
    message: Words
    probe: Probe
    tolerance: float = TOLERANCE


class Hints(NamedTuple):
    hints: Sequence[str] = ()  # from a nudge to nearly the code; a line after a hint's first is code
    chinese: str = ""  # the exercise's terms, parted by commas or brackets
    japanese: str = ""
    korean: str = ""


class Assigned(NamedTuple):
    """What an assignment asks for."""

    title: str | None
    points: Mapping[str, float]  # by item id
    position: int = 0  # among a workspace's


def hint_parts(hint: str) -> tuple[str, list[tuple[str, str]]]:
    """Its sentence, and each line of its code with the comment on that line."""
    words, *code = hint.rstrip().split("\n")
    return words, [(line, comment) for line, _, comment in (line.partition("# ") for line in code)]


class Chapter:
    """A chapter's checks.py makes one, called `chapter`. The pack then sets the attributes below from its manifest."""

    pack: "Pack"
    id: str  # such as "ch03". It also names the chapter's folder in the pack
    number: int  # its place in the pack, from 1
    title: Words
    onward: dict[str, Message]  # what to try once it is done, by the keys of the manifest
    module_name: str  # of its file in the solutions, and in a workspace
    sections: dict[str, Section]  # by an item's name

    def __init__(self) -> None:
        self.items: list[Item] = []  # an assignment may take some of them out

    @property
    def all_items(self) -> list["Item"]:
        return [item for item in self.pack.items if item.chapter is self]

    @property
    def exercises(self) -> list["Exercise"]:
        return [item for item in self.items if isinstance(item, Exercise)]

    @property
    def file_name(self) -> str:
        return f"{self.module_name}.py"

    @cached_property
    def reference(self) -> ModuleType:
        return self.pack.imported(f"{self.pack.solutions_package}.{self.module_name}", self.solution_file)

    @property
    def solution_file(self) -> Path:
        return self.pack.solutions_folder / self.file_name

    @cached_property
    def solution_text(self) -> str:
        """Tidied, since a marker that was not seen would leave its answer in the stub."""
        with tokenize.open(self.solution_file) as file:
            lines = [line.rstrip() for line in file]
        if any(line.startswith("\t") for line in lines):
            lines = [re.sub(r"^\s+", lambda indent: indent[0].expandtabs(4), line) for line in lines]
        text = "\n".join(lines) + "\n"
        return exported.with_markers(text) if self.pack.is_exported else text

    @cached_property
    def definitions(self) -> dict[str, ast.FunctionDef | ast.ClassDef]:
        body = ast.parse(self.solution_text).body
        return {node.name: node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    @property
    def hints_file(self) -> Path:
        return self.pack.folder / self.id / "hints.toml"

    @property
    def survivors_file(self) -> Path:
        """Optional. It has the mutants that pass every check, and why each is still a right answer."""
        return self.pack.folder / self.id / "survivors.toml"

    @property
    def right_answers_file(self) -> Path:
        """Optional. It has other ways to answer, whose steps tell a right but unusual line from a wrong one."""
        return self.pack.folder / self.id / "right_answers.toml"

    @cached_property
    def hints(self) -> dict[str, Hints]:
        return {name: Hints(**table) for name, table in read_toml(self.hints_file).items()}

    def content(self, part: str) -> dict[str, Any]:
        """The names in its "mistakes", "forms", "pictures" or "training". Each is optional, and is loaded late."""
        return self.pack.content(self.id, part)

    def exercise(
        self, name: str, points: float, aliases: Sequence[str] = (), in_book: bool = True, needs: Sequence[str] = ()
    ) -> "Exercise":
        """Add the next exercise. `in_book=False` marks a name that readers may well use for something else.

        `needs` names the packages other than NumPy that its answer or its checks import, such as "matplotlib".
        """
        self.items.append(exercise := Exercise(self, name, points, aliases, in_book, needs))
        return exercise

    def extra(
        self, name: str, aliases: Sequence[str] = (), in_book: bool = True, needs: Sequence[str] = ()
    ) -> "Exercise":
        """Add an exercise that may be skipped, or be absent. No other item may need it, and it stands in nowhere."""
        exercise = self.exercise(name, 0, aliases, in_book, needs)
        exercise.is_extra = True
        return exercise

    def end_to_end(
        self,
        name: str,
        points: float,
        parts: Sequence[str],
        summary: Callable[[Any], Words],
        prepare: Callable[[], object] = lambda: None,
    ) -> "EndToEnd":
        """Add an item that runs the learner's `parts`, given by id, together. See `EndToEnd`."""
        self.items.append(item := EndToEnd(self, name, points, parts, summary, prepare))
        return item


class Item:
    """Something in a chapter that earns points: an `Exercise` or an `EndToEnd`."""

    def __init__(self, chapter: Chapter, name: str, points: float) -> None:
        self.chapter = chapter
        self.name = name
        self.points = self.usual_points = points
        self.assignments: Sequence[Assigned] = ()  # those that ask for it, the latest last
        self.is_extra = False
        self.checks: list[Check] = []
        self._position = len(chapter.items)  # kept, since an assignment may leave this item out of its chapter

    def __repr__(self) -> str:
        return self.id

    @cached_property
    def id(self) -> str:
        return f"{self.chapter.id}.{self.name}"

    @cached_property
    def order(self) -> tuple[int, int]:
        """Its place in its pack."""
        return self.chapter.number, self._position

    @property
    def is_optional(self) -> bool:
        """An extra is, unless an assignment has given it points."""
        return self.is_extra and not self.points

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def needs(self) -> tuple[str, ...]:
        """The packages other than NumPy without which it cannot be checked."""
        return ()

    @property
    def hints(self) -> Hints:
        return self.chapter.hints.get(self.name, Hints())

    @property
    def section(self) -> Section | None:
        """None if its pack does not say."""
        return self.chapter.sections.get(self.name)

    @property
    def spot(self) -> Spot:
        """Where it is declared."""
        name = re.escape(str(self.name))
        return spot_with(rf"""\(\s*["']{name}["']""", self.chapter.pack.folder / self.chapter.id / "checks.py")

    def spot_of(self, trial: Check | Note | Domain) -> Spot:
        """Where the pack has its probe."""
        spot = spot_of(trial.probe, self.spot)
        return spot if spot.file.is_relative_to(self.chapter.pack.folder) else self.spot

    def checks_for(self, full: bool) -> list[Check]:
        return self.checks

    def check(
        self, should_hold: Words, *, id: str | None = None, tolerance: float = TOLERANCE, rule: Rule | None = None
    ) -> Callable[[Probe], Check]:
        """Add a check. Its id is the name of the probe, unless one is given."""
        return _adding_to(self.checks, should_hold, id, tolerance, rule)


class Exercise(Item):
    """A function or class that the learner writes. Its name is that of its definition in the chapter's solutions."""

    def __init__(
        self,
        chapter: Chapter,
        name: str,
        points: float,
        aliases: Sequence[str],
        in_book: bool,
        needs: Sequence[str] = (),
    ) -> None:
        super().__init__(chapter, name, points)
        self._needs = (needs,) if isinstance(needs, str) else tuple(needs)
        self.aliases = aliases
        self.in_book = in_book
        self.domain: Domain | None = None
        self.layer: layers.LayerProbes | None = None  # from `sweep_layer`
        self.notes: list[Note] = []
        self.mistakes: list[Mistake] = []
        self.gaps: list[Gap] = []
        self.narrow_forms: list[NarrowForm] = []
        self.later_needs: dict[str, Words] = {}  # for a method that a reader may leave out: what will call it
        self.variations: list[Variation] = []
        self._make_oracle: Callable[[Any], Any] | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def needs(self) -> tuple[str, ...]:
        return self._needs

    @property
    def reference(self) -> Any:
        return getattr(self.chapter.reference, self.name)

    @property
    def definition(self) -> ast.FunctionDef | ast.ClassDef:
        """In the solutions. It is shared, so change only a copy."""
        return self.chapter.definitions[self.name]

    def spot_of(self, trial: Check | Note | Domain) -> Spot:
        spot = super().spot_of(trial)
        return spot_of(self.layer.build, spot) if self.layer and spot == self.spot else spot

    @cached_property
    def oracle(self) -> Any:
        """What notes compare with, and what stands in for this exercise in later ones. By default, the reference."""
        return self._make_oracle(self.reference) if self._make_oracle else self.reference

    @property
    def is_class(self) -> bool:
        return isinstance(self.reference, type)

    def makes_oracle(self, make: Code) -> Code:
        """`make(reference)` returns a function or class that also takes inputs which the docstring does not ask for."""
        self._make_oracle = make
        return make

    def sweep(
        self,
        should_hold: Words,
        *,
        tolerance: float = SWEEP_TOLERANCE,
        floor: float = FLOOR,
        rule: Rule | None = None,
        mixtures: int = 6,
        shows: str | None = None,
    ) -> Callable[[Code], Code]:
        """Declare the domain, with a probe that takes all its inputs from a `Draw`. A miss costs as much as a check."""

        def declare(probe: Code) -> Code:
            if self.domain:
                raise ValueError(f"{self.name} has a domain already.")
            self.domain = Domain(sentence(should_hold), probe, tolerance, floor, rule, mixtures, shows)
            return probe

        return declare

    def sweep_layer(
        self, *, gradients: Sequence[str] = (), tolerance: float = SWEEP_TOLERANCE, floor: float = layers.FLOOR
    ) -> Callable[[Code], Code]:
        """Declare the domain of a layer with `forward` and `backward`, and add the checks that suit any layer.

        The function gets the class and a `Draw`. It returns a new layer, and then the arguments of `forward`.
        `gradients` names the attributes that `backward` fills, such as "dW".
        """

        def declare(build: Code) -> Code:
            self.layer = probes = layers.LayerProbes(build, [gradients] if isinstance(gradients, str) else gradients)
            should_hold = say("forward and backward are right for any input")
            self.sweep(should_hold, tolerance=tolerance, floor=floor)(probes.both_ways)
            add = self._check_from_domain
            basics = [
                add("forward", say("forward is right for a small input"), probes.forward, is_full=False),
                add("forward_larger", say("forward is right for a larger input"), probes.forward),
                add("backward", say("backward is right for a small input"), probes.backward, is_full=False),
                add("backward_larger", say("backward is right for a larger input"), probes.backward),
            ]
            latest = add("latest", say("backward refers to the latest forward"), probes.latest, is_full=False)
            apart = add("apart", say("two layers share nothing"), probes.apart, is_full=False)
            self.name_state_mistakes(basics, latest, apart)
            return build

        return declare

    def complete(self) -> None:
        """The pack calls this once all is declared. An exercise with no check gets two from its domain."""
        if self.domain and not self.checks:
            self._check_from_domain("small", say("it is right for a small input"), self.domain.probe, is_full=False)
            self._check_from_domain("larger", say("it is right for a larger input"), self.domain.probe)

    def _check_from_domain(
        self, id: str, should_hold: Words, probe: Callable[[Subject, Draw], Any], is_full: bool = True
    ) -> Check:
        assert self.domain
        tolerance = max(TOLERANCE, self.domain.tolerance)
        add = _adding_to(self.checks, should_hold, id, tolerance, self.domain.rule, self.domain.floor)
        return add(on_readable_inputs(probe, is_full))

    def note(self, message: Words, *, id: str | None = None, tolerance: float = TOLERANCE) -> Callable[[Probe], Note]:
        def add(probe: Probe) -> Note:
            self.notes.append(note := Note(id or probe.__name__, sentence(message), probe, tolerance))
            return note

        return add

    def mistake(self, message: Words, *, name: str | None = None, method: str | None = None) -> Callable[[Code], Code]:
        """Add a wrong function or class, or with `method` a wrong method. Its own name names the mistake by default."""

        def add(code: Code) -> Code:
            own_name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", code.__name__).lower()
            self.mistakes.append(WrongCode(self.cause(name or own_name, message), code, method))
            return code

        return add

    def edit(self, name: str, message: Words, old: str, new: str, *, method: str | None = None, times: int = 1) -> None:
        """Add a mistake that is the reference with one token changed, such as "np.log" to "np.log2"."""
        self.mistakes.append(Edit(self.cause(name, message), old, new, method, times))

    def gap(self, name: str, message: Words, *, passes: Sequence[Check], fails: Check) -> None:
        """Name the failure of one check, given that others pass: "works for one sample, but not for a batch"."""
        self.gaps.append(Gap(self.cause(name, message), passes, fails))

    def name_state_mistakes(self, basics: Sequence[Check], latest: Check, apart: Check) -> None:
        """Name the two ways in which a layer that is right for one call can remember the wrong thing."""
        old_call = say(
            "The first call is right, but a second is not. Each call must replace what the one before it stored."
        )
        shared = say(
            "One layer is right, but two disturb each other. Is something kept in the class or a global, not in self?"
        )
        self.gap("remembers-an-old-call", old_call, passes=basics, fails=latest)
        self.gap("shared-between-layers", shared, passes=basics, fails=apart)

    def narrow(
        self,
        limit: Words,
        *,
        like: Collection[str] = (),
        when: Callable[[Text], bool] | None = None,
        within: Callable[[Text], bool] | None = None,
        breaks: Callable[[Use], bool] | None = None,
    ) -> Callable[[Code], Code]:
        """Add a form that a reader's own files may have, by the function that widens it. See `NarrowForm`."""

        def add(widen: Code) -> Code:
            self.narrow_forms.append(NarrowForm(widen.__name__, sentence(limit), widen, (), like, when, breaks, within))
            return widen

        return add

    def narrow_to(self, checks: Sequence[Check], limit: Words, *, when: Callable[[Text], bool] | None = None) -> None:
        """Add a narrow form whose whole domain these checks cover."""
        self.narrow_forms.append(NarrowForm(checks[0].id, sentence(limit), checks=checks, when=when))

    def variation(
        self, reason: Words, *, like: Collection[str] = (), when: Callable[[Text], bool] | None = None
    ) -> None:
        """Add a reason not to check a reader's own code: it is something else, and may well be right."""
        self.variations.append(Variation(sentence(reason), like, when))

    def cause(self, name: str, message: Words) -> Cause:
        return Cause(f"{self.name}-{name}", sentence(message))


class EndToEnd(Item):
    """Has no stub. Its probes get the learner's `parts` as the attributes of one object, and its checks have rules.

    summary:  turns what a probe returned into a sentence of praise
    prepare:  loads its data. A grader calls it once, and not for each student
    """

    def __init__(
        self,
        chapter: Chapter,
        name: str,
        points: float,
        parts: Sequence[str],
        summary: Callable[[Any], Words],
        prepare: Callable[[], object],
    ) -> None:
        super().__init__(chapter, name, points)
        self.part_ids = parts
        self.summary = summary
        self.prepare = prepare
        self.full_checks: list[Check] = []

    @property
    def parts(self) -> list[Exercise]:
        return [self.chapter.pack.exercise(id) for id in self.part_ids]

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(package for part in self.parts for package in part.needs))

    def checks_for(self, full: bool) -> list[Check]:
        return self.full_checks if full and self.full_checks else self.checks

    def full_check(self, should_hold: Words, *, rule: Rule, id: str | None = None) -> Callable[[Probe], Check]:
        """Add a long check. With --full, these take the place of the others."""
        return _adding_to(self.full_checks, should_hold, id, TOLERANCE, rule)


def _adding_to(
    checks: list[Check], should_hold: Words, id: str | None, tolerance: float, rule: Rule | None, floor: float = FLOOR
) -> Callable[[Probe], Check]:
    def add(probe: Probe) -> Check:
        check = Check(id or probe.__name__, sentence(should_hold), probe, tolerance, rule, floor)
        if any(other.id == check.id for other in checks):
            raise ValueError(f"Two checks of one exercise have the id {check.id}.")
        checks.append(check)
        return check

    return add
