"""The jobs that use a trained network. It reads many times a second, so it is opened only once."""

import base64
import tempfile
from pathlib import Path

import numpy as np

from fishbook.authoring import Array, FishbookError, Words, listed, say
from fishbook.demos import kept_runs
from fishbook.demos.recording import GOOD_ENOUGH
from fishbook.demos.trained import DoesNotFit, TrainedNetwork
from fishbook.site import blocks
from fishbook.site.blocks import Json
from fishbook.site.worker import page, training
from fishbook.site.worker.curve import curves
from fishbook.site.worker.files import SiteFiles

SECONDS_FOR_A_READING = 30
DOES_NOT_FIT = say("Your code has changed, and the trained weights do not fit it any more. Train it again.")
UNUSABLE = say("The network that this browser has kept cannot be used. Train it again.")


class OpenNetwork:
    """It holds for as long as the learner's code is unchanged."""

    def __init__(self, files: SiteFiles, path: Path) -> None:
        self.texts = files.texts
        self._printed: list[Words] = []
        self._network = TrainedNetwork(files.work(), path, self._printed.append)
        assert self._network.reader.pad
        self._pad = self._network.reader.pad
        self._drawing = self._network.helpers(self._pad.parts)

    def read_strokes(self, strokes: list[list[list[float]]]) -> Json:
        with self._drawing.running() as own:
            image = np.array(self._pad.image(own, [np.array(stroke, float) for stroke in strokes]), float)
        used = [*self._drawing.own, *self._network.answering.own]
        # Translators: {names} are functions that the learner has written, such as softmax.
        whose = say(
            "Besides your network, this uses your own {names}.", names=listed(exercise.name for exercise in used)
        )
        return self._read(image, [blocks.paragraph(whose, "soft")] if used else [])

    def read_example(self, number: int) -> Json:
        image, place = self._pad.example(number)
        # Translators: {answer} is the digit that a test image really shows.
        right = say("The right answer is {answer}.", answer=self._pad.answers[place])
        return self._read(image, [blocks.paragraph(right)])

    def _read(self, image: Array, remarks: list[Json]) -> Json:
        (probabilities,) = self._network.probabilities([image])
        printed = [blocks.paragraph(words, "soft") for words in self._printed[:1]]
        self._printed.clear()
        if not np.isfinite(probabilities).all():
            raise FishbookError(say("Your network gives nan or inf for this image. Train it with other settings."))
        best = int(probabilities.argmax())
        # Translators: {answer} is the digit that the network has read in a drawing.
        wording = "Your network reads {answer}, with probability {probability:.1%}."
        sentence = say(wording, answer=self._pad.answers[best], probability=float(probabilities[best]))
        return {
            "image": np.rint(255 * image.clip(0, 1)).astype(int).tolist(),
            "probabilities": probabilities.tolist(),
            "best": best,
            "blocks": [blocks.paragraph(sentence), *remarks, *printed],
        }


_open: dict[Path, OpenNetwork] = {}  # at most one


def take_network(files: SiteFiles, name: str, contents: str) -> Json:
    """For `read`. The result is what the page shows of that run."""
    _open.clear()
    try:
        _path(name).write_bytes(base64.b64decode(contents))
        run = kept_runs.run_in(_path(name))
    except (kept_runs.Unusable, ValueError) as error:
        raise FishbookError(UNUSABLE) from error
    wording = "Your network is trained. Its test accuracy is {accuracy:.2%}."
    return {
        "blocks": [blocks.paragraph(say(wording, accuracy=run.accuracy or 0), "cause")],
        "isGood": (run.accuracy or 0) >= GOOD_ENOUGH,
        "curves": curves(run.losses, run.accuracies, len(run.losses)),
        "settings": {key: str(value) for key, value in (run.settings | {training.SEED.name: run.seed}).items()},
    }


def read(files: SiteFiles, name: str, strokes: list[list[list[float]]], example: int | None) -> Json:
    """With no strokes, it reads the example of that number. A new worker lacks the network, and says so."""
    path = _path(name)
    if not path.exists():
        return {"blocks": [], "lacksNetwork": True}
    try:
        if path not in _open or _open[path].texts != files.texts:
            _open.clear()
            if (wait := training.waiting(files, kept_runs.chapter_of(path)))["blocks"]:
                return wait
            _open[path] = OpenNetwork(files, path)
        page.tell({"allow": SECONDS_FOR_A_READING})
        return _open[path].read_strokes(strokes) if strokes else _open[path].read_example(example or 0)
    except DoesNotFit:
        return {"blocks": [blocks.paragraph(DOES_NOT_FIT, "note")]}
    except kept_runs.Unusable:
        return {"blocks": [blocks.paragraph(UNUSABLE, "note")]}
    except FishbookError as error:
        return {"blocks": list(training.explained(error, files))}


def _path(name: str) -> Path:
    return Path(tempfile.gettempdir(), Path(name).name)
