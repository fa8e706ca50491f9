"""What the reference does. It is run once for each seed."""

from functools import lru_cache

from fishbook.authoring import Check, Item, Note
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.runner import observe


@lru_cache(maxsize=1000)
def expected(item: Item, trial: Check | Note, seed: int) -> Observation:
    seen = observe(item, trial, seed, lambda part: part.oracle if isinstance(trial, Note) else part.reference)
    if seen.exception:
        raise RuntimeError(f"The reference for {item.id} fails its own check") from seen.exception
    return seen
