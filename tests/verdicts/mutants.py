"""Run the kit's mutation proof on the book, in several processes. `fishbook pack check` runs it on any pack.

    python tests/verdicts/mutants.py [CHAPTERS or EXERCISE] [--added] [--seeds 25] [--jobs 2]

A mutant that passes must be listed in its chapter's survivors.toml, with the reason why it is still a right answer.
"""

import argparse
import gc
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from fishbook.engine.proofs.mutants import mutants, mutation_of
from fishbook.engine.proofs.steadiness import points_by_seed, unsteady_mistakes
from fishbook.workspace.packs import installed_catalog

CATALOG = installed_catalog()


def prove(id, only_added, seeds):
    """The fates of one exercise's mutants, and the faults that they show."""
    exercise = CATALOG.item(id)
    fates, survivors, stale = mutation_of(exercise, only_added)
    faults = [f"SURVIVED {id}, line {mutant.line}: {mutant.change}" for mutant in survivors]
    faults += [f"LISTED, BUT NO SURVIVOR {id}: {change}" for change in stale]
    if seeds:
        for mutant in (mutant for mutant in mutants(exercise) if mutant.is_addition or not only_added):
            if len(set((points := points_by_seed(exercise, mutant.code, seeds)).values())) > 1:
                faults.append(f"UNSTEADY {id}: {mutant.change}: {Counter(points.values())}")
        faults += [f"UNSTEADY {fault}" for fault in unsteady_mistakes(exercise, seeds)]
    return fates, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("selection", nargs="?", help="such as 3, 1-5 or ch03.softmax")
    parser.add_argument("--added", action="store_true", help="only the mutants that add something")
    parser.add_argument("--seeds", type=int, default=0, help="also prove the same points on so many private seeds")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to use")
    options = parser.parse_args()
    ids = [exercise.id for exercise in CATALOG.exercises if exercise.id == options.selection]
    ids = ids or [exercise.id for chapter in CATALOG.select(options.selection) for exercise in chapter.exercises]

    gc.set_threshold(20_000)  # syntax trees make many objects, and little garbage
    fates, is_proved = Counter(), True
    job = partial(prove, only_added=options.added, seeds=range(100, 100 + options.seeds))
    with ProcessPoolExecutor(options.jobs) as pool:
        for its_fates, faults in pool.map(job, reversed(ids)):  # the last take longest
            fates += its_fates
            for fault in faults:
                is_proved = False
                print(fault, flush=True)
    print(f"{fates.total()} mutants: " + ", ".join(f"{count} {outcome}" for outcome, count in fates.most_common()))
    return 0 if is_proved else 1


if __name__ == "__main__":
    sys.exit(main())
