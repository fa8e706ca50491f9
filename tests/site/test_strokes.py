"""What the book's pack makes of a drawing, and the shorter runs that it declares for a browser."""

from types import SimpleNamespace

import numpy as np
import pytest
from drawn_digits import SHAPES, by_a_shaky_hand, strokes_of
from kit import CATALOG, ROOT, run

from fishbook.authoring import FishbookError, InBrowser
from fishbook.demos import runs, settings

RUNS = runs.runs(CATALOG)
PAD = RUNS[CATALOG.chapter("ch05")].reader.pad
OWN = SimpleNamespace(center_image=CATALOG.item("ch01.center_image").reference)


def image_of(strokes):
    return PAD.image(OWN, [np.array(stroke, float) for stroke in strokes])


def test_a_network_that_learnt_from_mnist_reads_drawn_digits():
    rng, weights = np.random.default_rng(0), dict(np.load(ROOT / "datasets" / "ch03_weights.npz"))
    digits = [digit for digit in SHAPES for _ in range(9)]
    images = [image_of(by_a_shaky_hand(strokes_of(digit, at % 3), rng)) for at, digit in enumerate(digits)]
    answers = CATALOG.item("ch03.predict").reference(weights, np.reshape(images, (-1, 784))).argmax(axis=1)
    assert np.mean(answers == digits) >= 0.95


@pytest.mark.parametrize("digit", SHAPES)
def test_a_drawing_has_the_size_the_place_and_the_ink_of_mnists_digits(digit):
    image = image_of(strokes_of(digit))
    assert image.shape == (28, 28) and (image.min(), image.max()) == (0, 1)
    assert (image > 0.5).any(axis=1).sum() == 20
    middle = [image.sum(axis=axis) @ np.arange(28) / image.sum() for axis in (0, 1)]
    assert middle == pytest.approx([14, 14], abs=0.5)
    inks = [example.sum() for example, answer in map(PAD.example, range(500)) if answer == digit]
    assert np.quantile(inks, 0.1) < image.sum() < np.quantile(inks, 0.9)


def test_size_place_and_speed_of_the_hand_make_no_difference():
    seven = image_of([[(0, 0), (70, 0), (30, 100)]])
    assert image_of([[(-5, 3), (-4.3, 3), (-4.7, 4)]]) == pytest.approx(seven, abs=0.1)
    slowly = [*np.linspace((0, 0), (70, 0), 200), *np.linspace((70, 0), (30, 100), 300)]
    assert image_of([slowly]) == pytest.approx(seven, abs=0.1)


def test_a_lifted_pen_leaves_no_ink():
    assert not image_of([[(0, 0), (0, 100)], [(60, 0), (60, 100)]])[:, 12:16].any()


@pytest.mark.parametrize("strokes", [[[(5, 5)]], [[(5, 5), (5, 5)], [(5, 5)]]])
def test_a_tap_is_a_dot(strokes):
    assert 3 < image_of(strokes).sum() < 9


def test_the_examples_go_round():
    (first, answer), (again, _) = PAD.example(0), PAD.example(2_000)
    assert (first.shape, first.max(), answer) == ((28, 28), 1, 7) and (first == again).all()


@pytest.mark.parametrize("chapter", RUNS, ids=lambda chapter: chapter.id)
def test_a_browsers_defaults_are_settings_that_the_command_takes(chapter):
    values = settings.chosen({}, chapter, RUNS[chapter].for_browser())
    assert values["steps"] < settings.chosen({}, chapter, RUNS[chapter])["steps"]
    assert settings.chosen({name: str(value) for name, value in values.items()}, chapter, RUNS[chapter]) == values


def test_a_default_for_no_setting_is_refused():
    with pytest.raises(FishbookError, match="a default for stepz"):
        RUNS[CATALOG.chapter("ch04")]._replace(in_browser=InBrowser({"stepz": 1})).for_browser()


def test_training_and_reading_import_nothing_that_a_browser_lacks(tmp_path):
    code = "import sys, fishbook.demos.learning, fishbook.demos.trained, fishbook.book.runs; print(*sys.modules)"
    imported = set(run("-c", code, cwd=tmp_path).stdout.split())
    assert "numpy" in imported and not imported & {"click", "PIL", "matplotlib", "threadpoolctl"}
