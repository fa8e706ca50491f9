"""Prove that no wrong answer passes: change a solution in every small way, and run the checks on each mutant.

A mutant that passes is a gap in the checks, unless survivors.toml says why it is still a right answer. One that only
breaks what the docstring does not ask for needs no listing if it earns a note that the solution itself does not.
"""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from fishbook.authoring import Chapter, Exercise, Words
from fishbook.authoring.slips import Slip, Spot
from fishbook.engine.checker import Checker
from fishbook.engine.diagnose.wrong_answers import reference_code
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.proofs.additions import HELPERS, added_to, meaning_of
from fishbook.engine.proofs.answers import as_answer
from fishbook.engine.proofs.soundness import tables_in
from fishbook.engine.proofs.swaps import swapped
from fishbook.engine.results import Result
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.request import Request
from fishbook.engine.run.runner import run_here

Fate = Literal["failed", "noted", "listed", "unexplained"]


class Mutant(NamedTuple):
    exercise: Exercise
    change: str  # the changed line, or the dropped one. survivors.toml knows a mutant by this
    line: int  # in the chapter's solutions
    code: str
    is_addition: bool

    @property
    def spot(self) -> Spot:
        return Spot(self.exercise.chapter.solution_file, self.line)

    @property
    def meaning(self) -> str:
        return meaning_of(self.change) if self.is_addition else ""


class Mutation(NamedTuple):
    fates: Counter[Fate]
    survivors: list[Mutant]  # the unexplained ones
    stale: list[str]  # changes that are listed, but that no survivor has


def mutants(exercise: Exercise) -> Iterator[Mutant]:
    tree = _bare_tree(exercise)
    original = ast.unparse(tree)
    lines = _lines_in_solution(original, tree)
    seen = {original}
    for is_addition, changes in ((False, swapped(tree)), (True, added_to(tree, exercise))):
        for _ in changes:
            code = ast.unparse(ast.fix_missing_locations(tree))
            if code not in seen:
                seen.add(code)
                number, change = _change(original, code)
                line = lines[max(start for start in lines if start <= max(number, min(lines)))]
                yield Mutant(exercise, change, line, HELPERS + code if is_addition else code, is_addition)


def _bare_tree(exercise: Exercise) -> ast.Module:
    """Without annotations and docstrings, which never run."""
    tree = ast.Module([copy.deepcopy(exercise.definition)], [])
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if getattr(node, field, None) and not isinstance(node, ast.AnnAssign):
                setattr(node, field, None)
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.copy_location(ast.Pass(), node)]
    return tree


def _lines_in_solution(unparsed: str, tree: ast.Module) -> dict[int, int]:
    """For each line of `unparsed` that starts a statement."""
    new, old = ([n.lineno for n in ast.walk(t) if isinstance(n, ast.stmt)] for t in (ast.parse(unparsed), tree))
    return dict(zip(new, old, strict=True))


def _change(original: str, code: str) -> tuple[int, str]:
    """The number of the first line that differs, and what has become of it."""
    before, after = original.split("\n"), code.split("\n")
    at = next(at for at, (old, new) in enumerate(zip([*before, ""], [*after, ""], strict=False)) if old != new)
    if len(after) > len(before):  # a new first line, which could stand in any method
        return at, f"{after[at - 1].split()[1].partition('(')[0]}: {after[at].strip()}"
    new = after[at].strip() if at < len(after) else ""
    return at + 1, f"without: {before[at].strip()}" if new == "pass" else new


@cache
def listed_survivors(chapter: Chapter) -> dict[str, set[str]]:
    """For each exercise by its name, the changes that are known to do no harm."""
    listed: dict[str, set[str]] = {}
    for name, groups, spot in tables_in(chapter, chapter.survivors_file):
        for group in groups if isinstance(groups, list) else [None]:
            match group:
                case {"why": str(why), "mutants": list(changes)} if why.strip():
                    listed.setdefault(name, set()).update(map(str, changes))
                case _:
                    raise Slip(spot, f"Each [[{name}]] needs a list of `mutants`, and a `why` that is not empty.")
    return listed


def fate(mutant: Mutant) -> Fate:
    exercise = mutant.exercise
    result = _checked(exercise, mutant.code)
    if result.status != "passed":
        return "failed"
    if set(result.notes) - _notes_on_solution(exercise):
        return "noted"
    return "listed" if mutant.change in listed_survivors(exercise.chapter).get(exercise.name, ()) else "unexplained"


def mutation_of(exercise: Exercise, only_added: bool = False) -> Mutation:
    fates = [(mutant, fate(mutant)) for mutant in mutants(exercise) if mutant.is_addition or not only_added]
    listed = set() if only_added else listed_survivors(exercise.chapter).get(exercise.name, set())
    return Mutation(
        Counter(its_fate for _, its_fate in fates),
        [mutant for mutant, its_fate in fates if its_fate == "unexplained"],
        sorted(listed - {mutant.change for mutant, its_fate in fates if its_fate == "listed"}),
    )


@cache
def _notes_on_solution(exercise: Exercise) -> set[Words]:
    return set(_checked(exercise, reference_code(exercise)).notes)


def _checked(exercise: Exercise, code: str) -> Result:
    definition, code_files = as_answer(exercise, code)
    checker = Checker(code_files, runner=_run_briefly if "while " in code else run_here, explains=False)
    request = checker.request_for(exercise, definition)
    # One failure settles it, and most mutants fail the first check. Each further one might loop as long again.
    for tried in (request._replace(only=[exercise.checks[0].id]), request):
        if (attempt := checker.best_attempt(tried, definition)).failed:
            return Result(exercise, "failed")
    return checker.result_of(attempt, definition)


def _run_briefly(code_files: CodeFiles, request: Request) -> list[Observation]:
    """Many mutants of a `while` loop never end."""
    return run_here(code_files, request._replace(timed_out=True))
