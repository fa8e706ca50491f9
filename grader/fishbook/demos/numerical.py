"""Say what training by numerical gradient will cost, without paying it."""

import statistics
import textwrap
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from fishbook import report
from fishbook.basics.errors import FishbookError
from fishbook.demos.progress import duration

SAMPLE_SECONDS = 0.3


def forecast(network: Any, x: np.ndarray, t: np.ndarray, steps: int) -> str:
    """Time a sample of the losses that one numerical gradient needs on this batch, and backpropagation on the same."""
    if not hasattr(network, "numerical_gradient"):
        raise FishbookError("This network has no numerical_gradient method, so --numerical cannot train it.")
    weights = sum(param.size for param in network.params.values())
    loss, backprop = _seconds(lambda: network.loss(x, t)), _seconds(lambda: network.gradient(x, t))
    step = 2 * weights * loss
    times = float(f"{step / backprop:.2g}")  # no more digits than were measured
    text = (
        f"A numerical gradient works out the loss twice for each of the {weights:,} parameters. Measured just now, "
        f"your loss takes {loss * 1000:.2f} ms, so one step takes about {duration(step)}. Backpropagation takes "
        f"{backprop * 1000:.2f} ms: the numerical gradient is about {times:,.0f} times slower."
    )
    advice = " Fewer --steps, or a smaller network, will finish sooner." * (step * steps > 600)
    return f"{textwrap.fill(text, report.width())}\nThe whole run will take about {duration(step * steps)}.{advice}\n"


def _seconds(call: Callable[[], Any]) -> float:
    """The median, since the first call and a busy moment are both slow."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < SAMPLE_SECONDS:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return statistics.median(times)
