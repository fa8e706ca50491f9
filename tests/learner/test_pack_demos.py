"""A pack that is not the book brings its own picture, data, settings and sentences."""

import shutil

import pytest
from kit import ROOT, fishbook

PACK = ROOT / "tests" / "packs" / "weather"
ENV = {"FISHBOOK_PACKS": str(PACK), "MPLBACKEND": "agg"}


@pytest.fixture
def solved(tmp_path):
    fishbook("init", "--chapters", "weather", cwd=tmp_path, env=ENV)
    shutil.copy(PACK / "solutions" / "weather_units.py", tmp_path / "exercises")
    return tmp_path


def test_its_picture_is_listed_and_drawn(solved):
    row = fishbook("plot", cwd=solved, env=ENV).stdout.splitlines()[0]
    assert row.startswith("weather  two-scales") and row.endswith("ready")
    assert fishbook("plot", "two-scales", cwd=solved, env=ENV).stdout == "Saved the picture as two-scales.png\n"
    assert (solved / "two-scales.png").read_bytes().startswith(b"\x89PNG")


def test_its_run_learns_from_its_own_data(solved):
    done = fishbook("train", "--pace", "0.4", cwd=solved, env=ENV)
    assert (done.returncode, done.stderr) == (0, "")
    assert "of weather on a sunny month." in done.stdout and "--steps 10 --batch-size 5 --pace 0.4" in done.stdout
    assert "100% of the readings are within a degree." in done.stdout
    assert (solved / "train-weather.png").read_bytes().startswith(b"\x89PNG")
    assert (
        "--pace: 2.0 is not in the range 0<x<2" in fishbook("train", "weather", "--pace", 2, cwd=solved, env=ENV).stderr
    )
