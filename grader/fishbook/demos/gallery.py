"""How a chapter declares a picture, and how one is found by its name."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypeAlias

from fishbook import report
from fishbook.engine import catalog
from fishbook.authoring import Chapter
from fishbook.engine.work import Work
from fishbook.basics.errors import FishbookError
from fishbook.demos.own_code import Demo, declared, require

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

# In quotes, so that listing the pictures does not wait for Matplotlib.
Figure: TypeAlias = "matplotlib.figure.Figure"
Axes: TypeAlias = "matplotlib.axes.Axes"
Draw = Callable[[Figure, Any], None]

# Colour-blind readers can tell these apart.
BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#777777"


@dataclass(frozen=True)
class Picture(Demo):
    name: str
    title: str
    caption: str
    size: tuple[float, float]
    draw: Draw


def picture(*parts: str, size: tuple[float, float] = (8, 5)) -> Callable[[Draw], Picture]:
    """Declare `draw(figure, own)`, where `own` has the learner's `parts`, given by id, as attributes.

    The function's name names the picture. Its docstring's first line is the title, and the rest is the caption.
    `size` is in inches.
    """

    def declare(draw: Draw) -> Picture:
        title, _, caption = inspect.cleandoc(draw.__doc__ or "").partition("\n")
        return Picture(parts, draw.__name__.replace("_", "-"), title.rstrip("."), caption.strip(), size, draw)

    return declare


def pictures(chapter: Chapter) -> list[Picture]:
    return [value for value in declared(chapter, "pictures").values() if isinstance(value, Picture)]


def find(typed: str, work: Work) -> Picture:
    homes = {picture.name: (picture, chapter) for chapter in catalog.chapters() for picture in pictures(chapter)}
    name = typed.lower().replace("_", "-")
    if name in homes:
        found, chapter = homes[name]
        require(chapter, work)
        return found
    # People also type the exercise that they have just solved.
    meanings = {catalog.by_id(id).name.lower(): key for key in reversed(homes) for id in homes[key][0].parts}
    meanings |= {key: key for key in homes}
    near = "".join(f" Did you mean {meanings[text]}?" for text in get_close_matches(name, meanings, 1))
    raise FishbookError(f"There is no picture called {typed}.{near} To list them: {report.command('plot')}")


def listing(work: Work) -> Iterator[report.Line]:
    for chapter in work.chapters:
        for picture in pictures(chapter):
            waiting = picture.waiting(work)
            state = f"needs {waiting[0].name}{', ...' * (len(waiting) > 1)}" if waiting else "ready"
            text = f"{chapter.id}  {picture.name:<15} {picture.title:<41} {state}"
            yield report.Line(text, None if waiting else "green")
    yield report.Line()
    yield report.Line(f"Your own code draws each one. To see one that is ready: {report.command('plot NAME')}")
