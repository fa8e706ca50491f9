"""Code that hangs or crashes where Python cannot stop it: one verdict from every command, and nothing left running."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest
from kit import CATALOG, fishbook, run, solution, solve, write_answer

UNCONFINED = [] if sys.platform == "linux" else ["--unconfined"]
ENDLESS = "import itertools; sum(itertools.count())"
SIGN = "now-spinning"  # the name of a file, which the guard puts in a temporary folder
SIGNS_AND_SPINS = f"open({SIGN!r}, 'w').close(); {ENDLESS}"


@pytest.fixture
def gates(tmp_path):
    """A workspace of chapter 2 alone, solved, that is also one student's folder."""
    folder = tmp_path / "class" / "ann"
    assert fishbook("init", folder, "--chapters", "2", cwd=tmp_path).returncode == 0
    solve(folder, "2")
    return folder


def spoil(folder, gate, line):
    """Put a line at the start of the right answer."""
    write_answer(folder, f"ch02.{gate}", solution(f"ch02.{gate}").replace("### BEGIN SOLUTION", line))


@contextmanager
def started(*args, cwd):
    (temporary := cwd.parents[1] / "temporary").mkdir(exist_ok=True)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    environment |= {"PYTHONIOENCODING": "utf-8", "TMPDIR": str(temporary)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    command = [sys.executable, "-m", *map(str, args)]
    with subprocess.Popen(command, cwd=cwd, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def watch_log(folder):
    with started("fishbook", "watch", cwd=folder) as watch:
        deadline = threading.Timer(300, watch.kill)  # so that a watch that never gets there fails the test
        deadline.start()
        try:
            return "".join(itertools.takewhile(lambda line: "Ctrl-C quits" not in line, watch.stdout))
        finally:
            deadline.cancel()


def wait_until(condition):
    ends_at = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < ends_at
        time.sleep(0.02)
    return found


def once_spinning(process, tmp_path):
    """All that it has started, once the code has given its sign. Under Wine, others' processor time cannot be read."""
    wait_until(lambda: any(SIGN in files for _, _, files in os.walk(tmp_path / "temporary")))
    return psutil.Process(process.pid).children(recursive=True)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def verdicts(report):
    return {
        entry["name"]: (entry["points"], {(check["mistake"], check["message"]) for check in entry["checks"]})
        for entry in report["exercises"]
    }


def test_every_command_gives_one_verdict_and_goes_on(gates, tmp_path):
    spoil(gates, "AND", "import threading; threading.Event().wait()")
    spoil(gates, "NAND", "import faulthandler; faulthandler._sigsegv()")
    spoil(gates, "OR", ENDLESS)
    with ThreadPoolExecutor(5) as pool:
        check = pool.submit(fishbook, "check", "--json", cwd=gates)
        options = ["--out", "out", "--chapters", "2", *UNCONFINED]
        grade = pool.submit(fishbook, "grade", "class", *options, cwd=tmp_path)
        tests = pool.submit(run, "-m", "pytest", "exercises", cwd=gates)
        hint = pool.submit(fishbook, "hint", "ch02.OR", cwd=gates)
        watch = pool.submit(watch_log, gates)

    checked = verdicts(json.loads(check.result().stdout))
    causes = {name: (points, {mistake for mistake, _ in checks}) for name, (points, checks) in checked.items()}
    assert causes == {
        "ch02.AND": (0, {"endless-loop"}),
        "ch02.NAND": (0, {"python-crashed"}),
        "ch02.OR": (0, {"endless-loop"}),
        "ch02.XOR": (CATALOG.item("ch02.XOR").points, {None}),
    }
    assert grade.result().returncode == 0
    assert verdicts(json.loads((tmp_path / "out/results/ann.json").read_bytes())) == checked
    for output in (tests.result().stdout, watch.result()):
        assert "1 passed, 3 failed" in output and "seems never to return" in output
    assert "seems never to return" in hint.result().stdout and "Hint 1" in hint.result().stdout
    assert tests.result().stderr == check.result().stderr == ""


def test_many_slow_calls_and_a_slow_import_are_not_taken_for_a_hang(gates, tmp_path):
    """Both outlast one call's limit and the grace after it."""
    packages = tmp_path / "site-packages"
    packages.mkdir()
    (packages / "heavy.py").write_text("import threading\nthreading.Event().wait(6)")
    spoil(gates, "AND", "import heavy")
    spoil(gates, "OR", "import threading; threading.Event().wait(0.06)")
    with ThreadPoolExecutor(2) as pool:
        options = {"cwd": gates, "env": {"PYTHONPATH": str(packages)}}
        runs = list(pool.map(lambda gate: fishbook("check", "--json", "--only", gate, **options), ["AND", "OR"]))
    for done in runs:
        assert json.loads(done.stdout)["exercises"][0]["status"] == "passed", done.stdout


@pytest.mark.parametrize("command", ["fishbook watch", "fishbook check", "pytest exercises", "fishbook grade"])
def test_nothing_spins_on_after_the_command_is_killed(gates, tmp_path, command):
    spoil(gates, "AND", SIGNS_AND_SPINS)
    options = [gates.parent, "--out", tmp_path / "out", "--chapters", "2", "--unconfined"] if "grade" in command else []
    with started(*command.split(), *options, cwd=gates) as process:
        children = once_spinning(process, tmp_path)
    try:
        wait_until(lambda: all(map(is_gone, children)))
    finally:
        for child in children:
            with suppress(psutil.Error):
                child.kill()


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("fishbook check", "ch02.XOR and the exercises after it were not checked"),
        ("pytest exercises", "Not checked (1): ch02.XOR"),
    ],
)
def test_ctrl_c_works_and_says_what_was_not_checked(gates, tmp_path, command, words):
    spoil(gates, "XOR", SIGNS_AND_SPINS)
    with started(*command.split(), cwd=gates) as process:
        children = once_spinning(process, tmp_path)
        process.send_signal(signal.SIGINT)
        output = process.stdout.read()
        assert process.wait() != 0 and all(map(is_gone, children))
    assert words in output and "Well done" not in output and "Traceback" not in output
