"""The site's default runs in Chromium: how long each takes, and how well and how quickly it then reads drawings.

The drawings are tests/site/drawn_digits.py's 30 model-drawn shapes, each with ten shaky hands. A reading's time runs
from here to the worker and back. Name chapters, such as ch05, to run only those.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import row

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/site")]

from browser import started
from drawing import solved
from drawn_digits import SHAPES, by_a_shaky_hand, strokes_of
from visiting import Visit, built, hosted

ACCURACY_TARGETS = {"ch04": 93, "ch05": 93, "ch06": 93, "ch07": 95}
RUN_TARGET, READING_TARGET = 30, 100  # seconds, milliseconds
HANDS = 10


def measure(visit: Visit, chapter: str) -> None:
    texts = solved("1-7")

    def timed(job: str, **arguments: object) -> tuple[dict, float]:
        start = time.perf_counter()
        return visit.ask_worker(job, arguments, texts)["result"], time.perf_counter() - start

    timed("waiting", chapter=chapter)
    trained, seconds = timed("train", chapter=chapter, settings={}, earlier=[])
    accuracy, target = trained["curves"]["onTest"][-1][1], ACCURACY_TARGETS[chapter]
    row(f"{chapter}: the run", f"{seconds:.0f} s", f"under {RUN_TARGET} s", seconds < RUN_TARGET)
    row("  2,000 test digits", f"{accuracy:.1f}%", f"at least {target}%", accuracy >= target)
    timed("take_network", **trained["network"])
    rng, right, times = np.random.default_rng(0), 0, []
    for digit, style in [(digit, style) for digit in SHAPES for style in range(3) for _ in range(HANDS)]:
        strokes = [stroke.tolist() for stroke in by_a_shaky_hand(strokes_of(digit, style), rng)]
        reading, seconds = timed("read", name=trained["network"]["name"], strokes=strokes, example=0)
        right += reading["best"] == digit
        times.append(1000 * seconds)
    median = statistics.median(times)
    row("  drawings read rightly", f"{right} of {len(times)}")
    row("  a reading, median", f"{median:.0f} ms", f"under {READING_TARGET} ms", median < READING_TARGET)


def main(folder: Path) -> None:
    with started(folder / "profile") as browser, hosted(built(folder / "site")) as host:
        visit = Visit(browser, host.address).open()
        for chapter in sys.argv[1:] or ACCURACY_TARGETS:
            measure(visit, chapter)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
