"""One way through: load the code, run it, judge what it did, and name the cause. The engine names no exercise.

These names are all that the rest of fishbook may use.
"""

import importlib
from typing import TYPE_CHECKING

from fishbook.engine.catalog import Catalog, items_of
from fishbook.engine.checker import Checker
from fishbook.engine.load.clock import debugging, skip_breakpoints
from fishbook.engine.load.file_style import FileStyle
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.markdown import is_note
from fishbook.engine.load.processor_time import off_the_clock
from fishbook.engine.load.source import Definition, Source
from fishbook.engine.load.stub_back import with_stub, with_what_it_lacks
from fishbook.engine.packing import pack_result, unpack_result
from fishbook.engine.project.findings import Findings, NotChecked, OwnResult
from fishbook.engine.results import CheckResult, Result, results_json, without_skipped
from fishbook.engine.run.frames import is_learners
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.progress import showing_progress
from fishbook.engine.run.request import Request
from fishbook.engine.run.runner import run_here
from fishbook.engine.run.shared_guard import SharedGuard
from fishbook.engine.run.surroundings import expect_only_probes, keeping_random_state, one_thread
from fishbook.engine.run.watchdog import watched
from fishbook.engine.work.ahead import run_ahead
from fishbook.engine.work.contents import Contents, Excerpt, code_in, notebook_cells
from fishbook.engine.work.kernel_cells import running_notebook
from fishbook.engine.work.memory import Memory
from fishbook.engine.work.needs import builds_on
from fishbook.engine.work.own_code import Crashed, raised_by_learner, running_own_code
from fishbook.engine.work.warming import (
    chores_for,
    chores_for_diagnosis,
    warm_up_for,
    warm_up_for_forking,
    warm_up_for_judging,
    warm_up_for_running,
)
from fishbook.engine.work.work import Work

# These bring as many modules again, which checking an exercise does not need. So each is imported when it is asked for.
_IMPORTED_LATE = {
    "exactly": "lookup",
    "look_up": "lookup",
    "Export": "export.files",
    "Outcomes": "export.proof",
    "Piece": "load.pieces",
    "is_answered_in": "load.pieces",
    "names_in": "load.pieces",
    "pieces_of": "load.pieces",
    "OncePerCopy": "project.copies",
    "check_project": "project.pipeline",
    "Project": "project.project",
    "slips_in_answer": "proofs.answers",
    "slips_in_right_answers": "proofs.answers",
    "why_not_passed": "proofs.answers",
    "tried_examples": "proofs.doctests",
    "slips_in_mistakes": "proofs.mistakes",
    "Mutant": "proofs.mutants",
    "Mutation": "proofs.mutants",
    "mutation_of": "proofs.mutants",
    "caught": "proofs.soundness",
    "slips_in_chapter": "proofs.soundness",
    "slips_in_backward": "proofs.slopes",
    "seconds_of": "training.calls",
    "KnownNetwork": "training.known_network",
    "training_loop": "training.text",
    "Outcome": "training.watching",
    "watch_script": "training.watching",
    "run_own_lines": "work.own_lines",
}
if TYPE_CHECKING:
    from fishbook.engine.export.files import Export
    from fishbook.engine.export.proof import Outcomes
    from fishbook.engine.load.pieces import Piece, is_answered_in, names_in, pieces_of
    from fishbook.engine.lookup import exactly, look_up
    from fishbook.engine.project.copies import OncePerCopy
    from fishbook.engine.project.pipeline import check_project
    from fishbook.engine.project.project import Project
    from fishbook.engine.proofs.answers import slips_in_answer, slips_in_right_answers, why_not_passed
    from fishbook.engine.proofs.doctests import tried_examples
    from fishbook.engine.proofs.mistakes import slips_in_mistakes
    from fishbook.engine.proofs.mutants import Mutant, Mutation, mutation_of
    from fishbook.engine.proofs.slopes import slips_in_backward
    from fishbook.engine.proofs.soundness import caught, slips_in_chapter
    from fishbook.engine.training.calls import seconds_of
    from fishbook.engine.training.known_network import KnownNetwork
    from fishbook.engine.training.text import training_loop
    from fishbook.engine.training.watching import Outcome, watch_script
    from fishbook.engine.work.own_lines import run_own_lines
else:

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_LATE:
            raise AttributeError(name)
        return getattr(importlib.import_module(f"{__name__}.{_IMPORTED_LATE[name]}"), name)


__all__ = [
    "Catalog",
    "CheckResult",
    "Checker",
    "CodeFiles",
    "Contents",
    "Crashed",
    "Definition",
    "Excerpt",
    "Export",
    "FileStyle",
    "Findings",
    "KnownNetwork",
    "Memory",
    "Mutant",
    "Mutation",
    "NotChecked",
    "Observation",
    "OncePerCopy",
    "Outcome",
    "OwnResult",
    "Piece",
    "Project",
    "Outcomes",
    "Request",
    "Result",
    "SharedGuard",
    "Source",
    "Work",
    "caught",
    "builds_on",
    "check_project",
    "chores_for",
    "chores_for_diagnosis",
    "code_in",
    "debugging",
    "exactly",
    "expect_only_probes",
    "is_answered_in",
    "is_learners",
    "is_note",
    "items_of",
    "keeping_random_state",
    "look_up",
    "names_in",
    "notebook_cells",
    "mutation_of",
    "off_the_clock",
    "one_thread",
    "pack_result",
    "pieces_of",
    "raised_by_learner",
    "results_json",
    "run_ahead",
    "run_here",
    "run_own_lines",
    "running_notebook",
    "running_own_code",
    "seconds_of",
    "showing_progress",
    "skip_breakpoints",
    "slips_in_answer",
    "slips_in_backward",
    "slips_in_chapter",
    "slips_in_mistakes",
    "slips_in_right_answers",
    "training_loop",
    "tried_examples",
    "unpack_result",
    "warm_up_for",
    "warm_up_for_forking",
    "warm_up_for_judging",
    "warm_up_for_running",
    "watch_script",
    "watched",
    "why_not_passed",
    "with_stub",
    "with_what_it_lacks",
    "without_skipped",
]
