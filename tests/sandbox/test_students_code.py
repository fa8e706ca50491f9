"""A student's child takes many requests in one message. That must change no result."""

import json
import sys
from pathlib import PurePath

import pytest
from kit import CATALOG

from fishbook.engine import Checker, CodeFiles, Observation, Work, results_json
from fishbook.sandbox import Child, replies
from fishbook.sandbox.students_code import StudentSandbox

CHAPTERS = CATALOG.select("3")
[CHAPTER] = CHAPTERS
RELU = "def relu(x):\n    {}\n    return np.maximum(x, 0)\n"


@pytest.fixture(scope="module")
def sandbox():
    with StudentSandbox(CHAPTERS, 12345, sys.platform == "linux", [], CATALOG) as started:
        yield started


@pytest.fixture
def messages(monkeypatch):
    """How many requests each one holds."""
    counts, ask = [], Child.ask

    def counting(child, message, *rest, **options):
        counts.append(len(message["requests"]))
        return ask(child, message, *rest, **options)

    monkeypatch.setattr(Child, "ask", counting)
    return counts


def files_with(code=""):
    return {CHAPTER.file_name: f"{CHAPTER.solution_text}\n\n{code}".encode()}


def not_passed(work):
    return [result.item.id for result in work.results() if result.status != "passed"]


def test_right_answers_take_four_messages(sandbox, messages):
    assert sandbox.examine(files_with(), {}, not_passed) == []
    assert len(messages) == 4  # the checks, the sweeps and notes, the mnist item, and the private runs


@pytest.mark.parametrize("line", ["x = x + 1", "x = np.minimum(x, 1000)", "print('here')"])
def test_the_results_are_those_of_one_request_at_a_time(sandbox, line):
    files = files_with(RELU.format(line))
    alone = Work(Checker(CodeFiles(CATALOG, files)), map(PurePath, files), CHAPTERS)
    for _ in range(2):  # the second time, the replies are known
        assert sandbox.examine(files, {}, lambda work: results_json(work.results())) == results_json(alone.results())


@pytest.mark.parametrize("when", ["True", "x.max() > 1000"], ids=["in a check", "in the sweep"])
def test_an_answer_that_ends_the_child_costs_only_itself(sandbox, when):
    files = files_with(RELU.format(f"if {when}: __import__('os')._exit(0)"))
    assert sandbox.examine(files, {}, not_passed) == ["ch03.relu"]


def test_a_child_leaves_the_rest_of_a_message_after_a_slow_answer(sandbox, messages):
    slow = "while x.shape == (9,) and x[0] == -12 and time.thread_time() < start + 1.05: sum(range(10_000))"
    files = files_with("import time\n" + RELU.format(f"start = time.thread_time()\n    {slow}"))
    assert sandbox.examine(files, {}, not_passed) == []
    assert 1 in messages[2:-2]


def packed(*values):
    sent = replies.Replies()
    for value in values:
        sent.add([Observation(value)])
    lengths, attached = sent.packed()
    return json.loads(json.dumps(lengths)), attached


def test_only_the_same_bytes_give_the_same_observation():
    (first,), (second,), (other,) = replies.unpacked(*packed("a", "a", "b"), [1, 1, 1])
    assert first is second and (first.value, other.value) == ("a", "b")


@pytest.mark.parametrize(
    ("lengths", "attached"),
    [
        (None, b""),
        ([], b""),
        ([7], b""),
        ([["a", "b"]], b""),
        ([[0, 2**70]], b"[]"),
        ([[0, 1]], b"7"),
        ([[0, 2]], b"[]"),
        ([[0, 2]], b"\xff\xfe"),
        ([[0, 10**5]], b"[" * 10**5),
        packed("one", "too many"),
    ],
    ids=range(10),
)
def test_anything_else_is_refused(lengths, attached):
    with pytest.raises(ValueError):
        replies.unpacked(lengths, attached, [1])


@pytest.mark.parametrize(
    ("change", "is_changed"),
    [
        ("open('made.txt', 'w').close()", "__import__('os').path.exists('made.txt')"),
        ("np.save('made.npy', x)", "__import__('os').path.exists('made.npy')"),
        ("import os; os.environ['MADE'] = '1'", "'MADE' in __import__('os').environ"),
        ("import sys; sys.path.append('made')", "'made' in __import__('sys').path"),
    ],
)
def test_what_one_answer_changes_is_undone_before_the_next(sandbox, change, is_changed):
    code = RELU.format(change) + f"def identity_function(x):\n    return x + ({is_changed})\n"
    assert sandbox.examine(files_with(code), {}, not_passed) == []


def test_a_guard_that_was_left_up_still_guards(sandbox):
    """Without it, the confinement would refuse this too, but the statement would not be skipped."""
    assert sandbox.examine(files_with(RELU.format("__import__('socket').socket()")), {}, not_passed) == []
