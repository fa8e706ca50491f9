"""The jobs that train and read, in this process."""

import base64
import json
import tempfile

import numpy as np
import pytest
from drawing import solved
from drawn_digits import strokes_of
from kit import ROOT
from worker_kit import site_fixture  # noqa: F401

from fishbook.authoring import FishbookError, Pack
from fishbook.site.build import runs
from fishbook.site.worker import curve, page, reading, training
from fishbook.workspace.assigning import Given, assign
from fishbook.workspace.assignments import Assignment
from fishbook.workspace.folder import Workspace

THREE = [stroke.tolist() for stroke in strokes_of(3)]


@pytest.fixture(autouse=True)
def a_new_workers_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture
def tab(site, monkeypatch):
    tab = site("5")
    tab.texts, tab.news = solved("5"), []
    monkeypatch.setattr(page, "_listeners", [lambda news: tab.news.append(json.loads(news))])
    return tab


def train(tab, earlier=(), **settings):
    return tab.run(training.train, chapter="ch05", settings={"steps": "3"} | settings, earlier=list(earlier))


def read(tab, name, strokes=THREE, example=0):
    return tab.run(reading.read, name=name, strokes=strokes, example=example)


def said(result):
    return " ".join("".join(block["text"]) for block in result["blocks"] if block["kind"] != "links")


def edit(tab, id, old, new):
    assert old in tab.texts[id]
    tab.texts[id] = tab.texts[id].replace(old, new, 1)


def test_a_network_is_trained_reads_and_outlasts_changes_that_leave_it_the_same(tab):
    trained = train(tab, ["ch04-6.npz", "ch05-2.npz"], steps="300", seed="4")
    name = trained["network"]["name"]
    assert name == "ch05-7.npz" and trained["isGood"] and "of 2,000 test digits" in said(trained)
    first = next(news for news in tab.news if "curves" in news)
    assert first["curves"]["losses"] == [[1, pytest.approx(np.log(10), abs=0.05)]]
    assert first["ifStopped"] == "Stopped at step 1."

    assert read(tab, name)["lacksNetwork"]
    taken = tab.run(reading.take_network, **trained["network"])
    assert taken["curves"] == trained["curves"] and (taken["settings"]["steps"], taken["settings"]["seed"]) == (
        "300",
        "4",
    )
    three = read(tab, name)
    assert (
        three["best"] == 3 and sum(three["probabilities"]) == pytest.approx(1) and np.shape(three["image"]) == (28, 28)
    )
    assert "reads 7" in said(seven := read(tab, name, [])) and "The right answer is 7." in said(seven)

    edit(tab, "ch05.Affine", "self.x = x", "self.x = x\n        print('forward')")
    again = read(tab, name)
    assert again["probabilities"] == three["probabilities"] and "It began: forward" in said(again)
    edit(tab, "ch05.Affine", "print('forward')", "x = x / 2 if x.shape[1] == 784 else x")
    assert said(read(tab, name)) == str(reading.DOES_NOT_FIT)
    del tab.texts["ch05.Relu"]
    assert read(tab, name)["blocks"][-1]["ids"] == train(tab)["blocks"][-1]["ids"] == ["ch05.Relu"]


@pytest.mark.parametrize(
    ("id", "is_offered"), [("ch05.TwoLayerNet", True), ("ch04.train", True), ("ch06.Adam", True), ("ch05.Relu", False)]
)
def test_an_assignment_has_the_run_if_it_asks_for_a_part_of_it(site, tmp_path, id, is_offered):
    week = Workspace(tmp_path / "week/exercises")
    assign(week, Given(tmp_path / "week.toml", Assignment(None, points={id: 1}), {}), [], None)
    tab, (chapter,) = site(workspace=week), week.chapters
    assert bool(runs.content_of(chapter)) == is_offered
    if is_offered:
        assert tab.run(training.waiting, chapter=chapter.id)["blocks"][-1]["ids"] == [id]
        tab.write(id)
        network = tab.run(training.train, chapter=chapter.id, settings={"steps": "2"}, earlier=[])["network"]
        tab.run(reading.take_network, **network)
        assert len(read(tab, network["name"])["probabilities"]) == 10


def test_another_packs_run_has_its_own_settings_and_no_pad():
    (chapter,) = Pack.at(ROOT / "tests" / "packs" / "weather").chapters
    run = runs.content_of(chapter)
    assert [setting["name"] for setting in run["settings"]] == ["steps", "batch_size", "pace", "seed"]
    assert run["answers"] is None and "a sunny month" in said({"blocks": run["about"]})


def test_each_bad_setting_is_refused_in_the_commands_words(tab):
    assert train(tab, steps="0", learning_rate="fast", seed="1.5")["refused"] == {
        "steps": "0 is not in the range 1<=x<=1000000.",
        "learning_rate": "'fast' is not a number.",
        "seed": "'1.5' is not a valid integer.",
    }


def test_a_crash_leads_to_its_line(tab):
    edit(tab, "ch05.Affine", "self.x = x", "self.x = x\n        if x.shape == (50, 784): x = x + oops")
    result = train(tab)
    (line,) = (block for block in result["blocks"] if block["kind"] == "line")
    assert "The variables are: self, x." in said(result) and "network" not in result
    assert "oops" in tab.texts[line["at"]["part"]].splitlines()[line["at"]["line"] - 1]


def test_a_run_that_learns_little_says_why(tab):
    result = train(tab, steps="30", weight_init_std="0")
    assert not result["isGood"] and "no better than guessing" in said(result) and "random weights" in said(result)


@pytest.mark.parametrize("contents", [base64.b64encode(b"PK, but no more").decode(), "not base64"])
def test_a_damaged_network_names_no_command(tab, contents):
    with pytest.raises(FishbookError, match="cannot be used. Train it again.$"):
        tab.run(reading.take_network, name="ch05-1.npz", contents=contents)


@pytest.mark.parametrize(("done", "steps"), [(1, 1), (2, 10**6), (151, 151), (4_000, 4_000), (9_999, 10**6)])
def test_a_curve_has_few_points_and_both_its_ends(done, steps):
    numbers = np.arange(1.0, done + 1)
    drawn = curve.curves(numbers, np.column_stack([numbers, numbers / done, numbers / done]), steps)
    for points in (drawn["losses"], drawn["onTraining"], drawn["onTest"]):
        assert (points[0][0], points[-1][0]) == (1, done) and len(points) <= curve.MOST_POINTS + 1
    assert drawn["losses"][0] == [1, 1] and drawn["onTest"][-1] == [done, 100]
