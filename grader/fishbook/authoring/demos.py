"""What `fishbook plot` and `fishbook train` show: a chapter's pictures.py declares pictures, its training.py a run."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from fishbook.authoring.reading import Reader
from fishbook.basics.errors import FishbookError
from fishbook.basics.words import Words, english, listed, say, sentence

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

    from fishbook.authoring.exercises import Chapter

# In quotes, so that only drawing waits for Matplotlib.
Figure: TypeAlias = "matplotlib.figure.Figure"
Axes: TypeAlias = "matplotlib.axes.Axes"
Draw: TypeAlias = Callable[[Figure, Any], None]

# Colour-blind readers can tell these apart.
BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#777777"


class Picture(NamedTuple):
    name: str
    title: Words
    caption: Words
    parts: Sequence[str]  # the ids of the exercises that it calls
    size: tuple[float, float]  # in inches
    draw: Draw
    explains: bool = False


def picture(*parts: str, size: tuple[float, float] = (8, 5), explains: bool = False) -> Callable[[Draw], Picture]:
    """Declare `draw(figure, own)`, where `own` has the learner's `parts`, given by id, as attributes.

    The function's name names the picture. Its docstring's first line is the title, and the rest is the caption.
    One that `explains` its parts can be seen before they are written: a public pack's reference then draws it.

    `figure` may be one half of a page, and `own` may be wrong or be the reference. A slow one calls `report_progress`.
    """

    def declare(draw: Draw) -> Picture:
        title, _, caption = inspect.cleandoc(draw.__doc__ or "").partition("\n")
        name = draw.__name__.replace("_", "-")
        words = sentence(title.rstrip(".")), sentence(" ".join(caption.split()))
        return Picture(name, *words, parts, size, draw, explains)

    return declare


def pictures_of(chapter: "Chapter") -> list[Picture]:
    return [value for value in chapter.content("pictures").values() if isinstance(value, Picture)]


class Setting(NamedTuple):
    """A hyperparameter. The one called `batch_size` is the option --batch-size, and `settings.batch_size` to a run.

    It takes one of its `choices`, or else a number of its default's type, within those limits that are given.
    """

    name: str
    default: int | float | str
    help: Words
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    choices: Sequence[str] = ()

    def but(self, **changes: Any) -> "Setting":
        """As in STEPS.but(default=3000)."""
        return self._replace(**changes)


class Data(NamedTuple):
    """One row of each array is one sample: x is what the network sees, and t what it should answer."""

    x_train: np.ndarray
    t_train: np.ndarray
    x_test: np.ndarray
    t_test: np.ndarray


def _result(accuracy: float, time: Words) -> Words:
    return say(
        "After {time}, your network gets {accuracy:.2%} of the test samples right.", time=time, accuracy=accuracy
    )


def _short_result(accuracy: float) -> Words:
    return say("{accuracy:.2%} of the test samples right", accuracy=accuracy)


class Dataset(NamedTuple):
    """What a run learns from, and the words for it."""

    name: Words
    load: Callable[[], Data]
    guessing: float = 0.0  # an accuracy below this is no better than guessing
    result: Callable[[float, Words], Words] = _result  # (accuracy, time taken) -> the run's last line
    short_result: Callable[[float], Words] = _short_result  # in the title of the curves
    accuracy_title: Words = say("Accuracy: how many samples it gets right")
    curve_names: tuple[Words, Words] = (say("training samples"), say("test samples"))


class InBrowser(NamedTuple):
    """What differs in a run on the site, where NumPy is many times slower, and a phone has little memory."""

    defaults: Mapping[str, int | float | str] = {}  # by the setting's name
    dataset: Dataset | None = None
    measured: int | None = None


class Run(NamedTuple):
    """A chapter's training.py has one of these, called `run`. `own` has the learner's `parts` as attributes.

    The kit follows the loop through the network: each call of `gradient` is a step, and it records what `loss` and
    `accuracy(x, t)` give. It works out an accuracy in small batches, so a loop may ask for a whole set's at once.
    """

    parts: Sequence[str]  # the ids of the exercises that it calls
    dataset: Dataset
    settings: Sequence[Setting]  # `steps` and `batch_size`, at least
    network: Callable[[Any, Any], Any]  # (own, settings) -> a new network
    loop: Callable[[Any, Any, Data, Any], None]  # (own, network, data, settings)
    measured: int | None = None  # a slow network takes its training accuracy from only the first so many samples
    threads: int | None = 1  # small matrices lose more by sharing out the work than they gain; None uses every core
    reader: Reader | None = None  # for `fishbook read`
    in_browser: InBrowser = InBrowser()

    def for_browser(self) -> "Run":
        defaults, dataset, measured = self.in_browser
        if unknown := set(defaults) - {setting.name for setting in self.settings}:
            wording = "`in_browser` has a default for {names}, but the run has no such setting."
            raise FishbookError(english(wording, names=listed(sorted(unknown))))
        return self._replace(
            settings=[setting.but(default=defaults.get(setting.name, setting.default)) for setting in self.settings],
            dataset=dataset or self.dataset,
            measured=measured or self.measured,
            threads=1,
        )
