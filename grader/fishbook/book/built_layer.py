"""The checks that suit any layer which is built from arguments, with or without parameters among them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fishbook.authoring import Exercise, Probe

from .toolbox import Array, Generator, Shared, Subject, agrees, name_state_mistakes, slopes


class Trial(NamedTuple):
    """What a layer is built from, parameters first, and what goes through it each way."""

    arguments: Sequence[Any]
    x: Array
    dout: Array


def gradients(layer: Any, trial: Trial, names: Sequence[str]) -> dict[str, Any]:
    """dx, and the attributes in `names`."""
    layer.forward(trial.x)
    return {"dx": layer.backward(trial.dout)} | {name: getattr(layer, name) for name in names}


def check_built_layer(
    layer: Exercise,
    draw: Callable[[Generator, int], Trial],
    names: Sequence[str],
    basics: list[Probe],
    tolerance: float = 1e-5,
) -> None:
    """`draw` takes a batch size. `names` are the parameters' gradients, and `basics` the checks of a single call."""

    @layer.check("backward agrees with the numerical slope of forward", rule=agrees(max(tolerance, 1e-3)))
    def against_slopes(Layer: Subject, rng: Generator) -> Any:
        arguments, x, dout = trial = draw(rng, 4)
        grads, found, measured = gradients(Layer(*arguments), trial, names), {}, {}
        for (name, grad), array in zip(grads.items(), [x, *arguments], strict=False):
            picks = [np.abs(grad).argmax(), *rng.integers(array.size, size=2)]
            indices = [np.unravel_index(pick, array.shape) for pick in picks]
            found[name] = [np.asarray(grad)[index] for index in indices]
            measured[name] = slopes(lambda: np.sum(Layer(*arguments).forward(x) * dout), array, indices)
        return found, measured

    @layer.check("a second batch, of another size, replaces the first", tolerance=tolerance)
    def latest(Layer: Subject, rng: Generator) -> Any:
        first = draw(rng, 5)
        gradients(instance := Layer(*first.arguments), first, names)
        return gradients(instance, draw(rng, 4), names)

    @layer.check("two layers share nothing", tolerance=tolerance)
    def apart(Layer: Subject, rng: Generator) -> Any:
        trials = draw(rng, 4), draw(rng, 4)
        pairs = [(Layer(*trial.arguments), trial) for trial in trials]
        for instance, trial in pairs:
            instance.forward(trial.x)
        dx, _ = (instance.backward(trial.dout) for instance, trial in pairs)
        return {"dx": dx} | {name: getattr(pairs[0][0], name) for name in names}

    name_state_mistakes(layer, basics, latest, apart)
    if not names:
        return
    parameters = [name.removeprefix("d") for name in names]
    both = " and ".join(parameters)

    @layer.check(f"it sees changes that training makes to {both} in place", tolerance=tolerance)
    def sees_updates(Layer: Subject, rng: Generator) -> Any:
        arguments, x, dout = draw(rng, 4)
        instance, arrays = Layer(*map(Shared, arguments)), dict(zip(parameters, arguments, strict=False))
        for array in arrays.values():
            array -= 0.5
        return {"result": instance.forward(x), "dx": instance.backward(dout)} | arrays

    message = f"Changes to {both} do not reach the layer, or it changes them. Keep the very arrays you are given."
    layer.gap("loses-parameters", message, passes=basics, fails=sees_updates)
