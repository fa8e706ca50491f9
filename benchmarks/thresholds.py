"""The reference's accuracy in each end-to-end item, seed after seed. A right answer must never fail by chance.

python benchmarks/thresholds.py [--full] [--seeds 50] [--chapters 4-7]
"""

import argparse
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from timing import CATALOG, row

from fishbook.authoring import EndToEnd
from fishbook.book import digits
from fishbook.engine import items_of
from fishbook.engine.judge.verdict import passes
from fishbook.engine.run.runner import observe
from fishbook.engine.run.surroundings import one_thread


def trial(item_id: str, full: bool, seed: int) -> tuple[float, bool, float]:
    item, started = CATALOG.item(item_id), time.process_time()
    (check,) = item.checks_for(full)
    with one_thread():
        seen = observe(item, check, seed, lambda part: part.reference)
    return digits.accuracy(seen.value), passes(item, check, seed, seen), time.process_time() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--chapters", default="4-7", help="those that train")
    options = parser.parse_args()
    items = [item for item in items_of(CATALOG.select(options.chapters)) if isinstance(item, EndToEnd)]
    with ProcessPoolExecutor() as pool:
        for item in items:
            runs = [pool.submit(trial, item.id, options.full, seed) for seed in range(options.seeds)]
            accuracies, passed, seconds = zip(*(run.result() for run in runs), strict=True)
            mean, spread = statistics.mean(accuracies), statistics.stdev(accuracies)
            print(f"{item.id}: {item.checks_for(options.full)[0].sentence}")
            row("  mean and standard deviation", f"{mean:.4f}, {spread:.4f}")
            row("  five standard deviations under the mean", f"{mean - 5 * spread:.4f}")
            row(f"  lowest of {options.seeds} seeds", f"{min(accuracies):.4f}", "all pass", all(passed))
            row("  processor time of a run", f"{statistics.median(seconds):.2f} s")
