import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from kit import CATALOG, fishbook, solution, solve, write_answer
from PIL import Image

from fishbook.authoring import Data, FishbookError
from fishbook.demos import runs, settings, trainer
from fishbook.demos.progress import Progress
from fishbook.demos.reader import KeptNetwork
from fishbook.demos.recording import RecordingNetwork
from fishbook.workspace.folder import Workspace

ENV = {"MPLBACKEND": "agg"}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the test itself needs signals and a pty")


@pytest.fixture
def solved(workspace):
    solve(workspace, "3-5")
    return workspace


def train(*args, cwd, **env):
    return fishbook("train", *args, cwd=cwd, env=ENV | env)


def started(*args, cwd, **streams):
    return subprocess.Popen(
        [sys.executable, "-m", "fishbook", "train", *args],
        cwd=cwd,
        env=os.environ | ENV,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
        **streams,
    )


def table(output):
    rows = re.findall(r"(?m)^ *[\d.]+ +([\d,]+) +([\d.]+) +([\d.]+)% +([\d.]+)%", output)
    return [[float(cell.replace(",", "")) for cell in row] for row in rows]


def assert_its_weights_read(folder):
    Image.fromarray(np.pad(np.eye(20, dtype=np.uint8) * 255, 4)).save(folder / "one.png")
    (reading,) = KeptNetwork(Workspace.around(folder).work(), folder / "exercises", None).read([folder / "one.png"])
    assert reading.probabilities.shape == (10,) and reading.probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize("chapter", runs.runs(CATALOG), ids=lambda chapter: chapter.id)
def test_every_run_trains_and_draws_its_curves(chapter, tmp_path):
    Workspace(tmp_path / "exercises").add(CATALOG.chapters)
    solve(tmp_path, None)
    done = train(chapter.id, "--steps", 3, cwd=tmp_path, PYTHONIOENCODING="ascii:strict")
    assert (done.returncode, done.stderr) == (0, "")
    assert table(done.stdout)[-1][0] == 3
    assert not set("\\\x1b") & set(done.stdout)  # nothing had to be escaped, and there is no colour in a pipe
    assert (tmp_path / f"train-{chapter.id}.png").read_bytes().startswith(b"\x89PNG")
    assert_its_weights_read(tmp_path)


def test_it_learns_with_the_learners_own_loop_and_keeps_earlier_curves(solved):
    write_answer(solved, "ch04.train", solution("ch04.train").replace("    epoch_", "    print('mine')\n    epoch_", 1))
    (solved / "train-ch05.png").write_bytes(b"earlier")
    done = train("--steps", 130, "--batch-size", 500, "--learning-rate", 0.5, "--hidden-size", 20, cwd=solved)
    steps, losses, on_train, on_test = zip(*table(done.stdout), strict=True)
    assert steps == (1, 121, 130) and losses[0] == pytest.approx(np.log(10), abs=0.05)
    assert on_train[-1] > 80 and on_test[-1] > 80 and f"reads {on_test[-1]:.2f}%" in done.stdout
    assert "It began: mine" in done.stdout and "train-ch05-2.png" in done.stdout


@pytest.mark.parametrize("tests", [130, 257])
def test_accuracy_in_batches_equals_accuracy_at_once(tests):
    rng = np.random.default_rng(0)
    network = CATALOG.item("ch05.TwoLayerNet").reference(4, 5, 3, 1.0)
    x, t = rng.normal(size=(257 + tests, 4)), np.eye(3)[rng.integers(3, size=257 + tests)]
    data = [x[:257], t[:257], x[257:], t[257:]]
    recording = RecordingNetwork(network, Data(*data), Progress(1), None, numerical=False)
    for x, t in (data[:2], data[2:], (data[0][:111], data[1][:111])):
        assert recording.accuracy(x, t) == pytest.approx(network.accuracy(x, t))


def test_a_run_may_bring_its_own_loop_and_take_images(solved):
    seen = []

    def accuracy(x, t):
        seen.append(x.shape)
        return 0.5

    network = SimpleNamespace(gradient=lambda x, t: {}, loss=lambda x, t, train_flg: 1.0, accuracy=accuracy)

    def loop(own, network, data, settings):
        network.gradient(*data[:2])
        network.loss(*data[:2], train_flg=True)

    work = Workspace.around(solved).work()
    chapter, run = runs.choose("4", work)
    images = runs.runs(CATALOG)[CATALOG.chapter("ch07")].dataset
    run = run._replace(network=lambda own, settings: network, loop=loop, dataset=images, measured=1000, reader=None)
    assert trainer.train(work, chapter, run, settings.chosen({}, chapter, run), 0, False, solved / "curves.png") == 0
    assert seen == [(100, 1, 28, 28)] * 110


def test_with_no_chapter_it_takes_the_latest_that_is_ready(workspace):
    with pytest.raises(FishbookError, match="Training ch04 .* ch04.TwoLayerNet, ch04.train"):
        runs.choose(None, Workspace.around(workspace).work())
    for chapters, latest in (("3-4", "ch04"), ("5", "ch05")):
        solve(workspace, chapters)
        assert runs.choose(None, Workspace.around(workspace).work())[0].id == latest
    with pytest.raises(FishbookError, match="nothing to train in ch03. Choose from ch04, ch05"):
        runs.choose("ch03", Workspace.around(workspace).work())


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("steps", "0", "--steps: 0 is not in the range"),
        ("batch_size", "many", "--batch-size: 'many' is not a valid integer"),
        ("learning_rate", "0", "--learning-rate: 0.0 is not in the range"),
        ("learning_rate", "nan", "--learning-rate: nan is not a number"),
        ("learning_rate", "inf", "--learning-rate: inf is not in the range 0<x<=1000000.0"),
        ("learning_rate", "0,1", "--learning-rate: '0,1' is not a number"),
        ("dropout", "0.5", "ch04 has no --dropout. It has --steps"),
    ],
)
def test_a_bad_setting_is_named(name, text, reason):
    chapter = CATALOG.chapter("ch04")
    with pytest.raises(FishbookError, match=reason):
        settings.chosen({name: text}, chapter, runs.runs(CATALOG)[chapter])


def test_a_run_that_diverges_says_so(solved):
    write_answer(solved, "ch03.sigmoid", "def sigmoid(x):\n    return np.exp(x) / (1 + np.exp(x))")
    done = train("ch04", "--learning-rate", 1e6, cwd=solved)
    assert (done.returncode, done.stderr) == (1, "")
    assert re.search(r"diverged: at step \d+ the loss became nan", done.stdout)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("weight_init_std", "0", "start from random weights"),
        ("weight_init_std", "50", "Start with smaller ones"),
        ("learning_rate", "10", "Try a smaller learning rate"),
        ("learning_rate", "0.0001", "Try a larger learning rate"),
    ],
)
def test_a_run_that_learns_little_says_why(solved, name, text, words, capsys):
    work = Workspace.around(solved).work()
    chapter, run = runs.choose("4", work)
    values = settings.chosen({"steps": "30", name: text}, chapter, run)
    assert trainer.train(work, chapter, run._replace(measured=100), values, 0, False, solved / "curves.png") == 0
    assert words in capsys.readouterr().out


def test_numerical_gives_its_forecast_and_then_takes_the_same_steps(solved):
    small = ["ch04", "--steps", 1, "--hidden-size", 1, "--batch-size", 2, "--learning-rate", 2]
    write_answer(
        solved, "ch04.TwoLayerNet", solution("ch04.TwoLayerNet").replace("return {\n", "return print(9) or {\n")
    )
    slow, fast = train(*small, "--numerical", cwd=solved).stdout, train(*small, cwd=solved).stdout
    before = " ".join(slow.partition("epoch")[0].split())
    assert re.search(r"each of the 805 parameters.* [\d,]+ times slower. The whole run will take about", before)
    assert "It began: 9" in slow and "It began" not in fast
    assert table(slow)[0] == pytest.approx(table(fast)[0], abs=0.02)


@posix_only
@pytest.mark.parametrize("reader_ends_too", [False, True])
def test_ctrl_c_keeps_the_curves_and_the_weights(solved, reader_ends_too):
    with started("--steps", "1000000", cwd=solved, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        next(line for line in child.stdout if table(line))
        if reader_ends_too:  # as `| tee` does
            child.stdout.close()
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.stderr.read()
        if not reader_ends_too:
            assert "Stopped at step" in child.stdout.read() and child.wait() == 130
    assert (solved / "train-ch05.png").read_bytes().startswith(b"\x89PNG")
    assert_its_weights_read(solved)


@posix_only
def test_a_terminal_gets_one_line_that_counts_the_steps(solved):
    ours, theirs = os.openpty()
    with started("--steps", "1000000", cwd=solved, stdout=theirs) as child, open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        seen = b""
        while not re.search(rb"(\rstep [\d,]+ of 1,000,000, loss [\d.]+, [^\r\n]+ left *){2}", seen):
            seen += terminal.read(1000)
        child.kill()
    assert b"\x1b" not in seen
