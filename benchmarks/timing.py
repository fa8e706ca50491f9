"""What the benchmarks share. Timings are only ever compared within one run, with the contenders taking turns."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from fishbook.workspace.packs import installed_catalog

CATALOG = installed_catalog()
BIN = Path(sys.executable).parent


def command(program: str, *arguments: object, cwd: Path, status: int = 0) -> Callable[[], None]:
    """A run of one of this environment's programs, which must end with `status`."""

    def run() -> None:
        done = subprocess.run([BIN / program, *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8")
        if done.returncode != status:
            raise RuntimeError(f"{program} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")

    return run


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def medians(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each job's median seconds, after one round that warms the caches."""
    timed = [{name: seconds(job) for name, job in jobs.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(times[name] for times in timed[1:]) for name in jobs}


def row(what: str, figure: str, target: str = "", is_met: bool = True) -> None:
    print(f"{what:<60}{figure:>26}   {target}{'' if is_met else '   MISSED'}".rstrip(), flush=True)
