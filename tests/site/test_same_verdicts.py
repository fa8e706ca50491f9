"""In a real browser, every catalogued mistake and right answer gets the verdict that it gets in a terminal."""

import ast
import json
import os
import re
import shutil
import textwrap
from functools import cache
from typing import NamedTuple

import pytest
from kit import CATALOG, ROOT, WRITTEN, fishbook
from selenium.webdriver.support.wait import WebDriverWait
from typed_mistakes import typed
from visiting import PATIENCE, built, hosted

from fishbook.engine.diagnose.lines.right_values import other_forms
from fishbook.engine.diagnose.wrong_answers import load_mistakes
from fishbook.site.parts import ENDING, joined, stub_parts
from fishbook.workspace import stubs
from fishbook.workspace.folder import Workspace

pytestmark = pytest.mark.lengthy

# Two of the site's workers take the batches in turn, while the terminal's side runs here.
START = """
    const [batches] = arguments, site = JSON.parse(document.getElementById("site").textContent);
    window.answers = {};
    const work = async () => {
        const worker = new Worker(site.worker, {type: "module"});
        const ask = (message) => new Promise((done) => {
            worker.onmessage = ({data}) => data.news || done(data);
            worker.postMessage(message);
        });
        await ask(site.python);
        for (let batch; (batch = batches.shift()); )
            for (const [name, job] of batch) answers[name] = await ask(job);
        worker.terminate();
    };
    Promise.all([work(), work()]).then(() => (window.isDone = true));
"""


class Case(NamedTuple):
    name: str
    item: str
    texts: dict[str, str]  # the parts that are not stubs
    is_right: bool = False
    mistake: str | None = None


@cache
def stubs_of(chapter):
    return stub_parts(chapter, stubs.stub_text(chapter, CATALOG.chapters))


def answering(exercise, code):
    """What is given above the stub stays."""
    stub = stubs_of(exercise.chapter)[exercise.id]
    given = stub.split("\n")[: ast.parse(stub).body[-1].lineno - 1]
    return {exercise.id: "\n".join([*given, textwrap.dedent(code).strip()])}


def cases_of(exercise):
    load_mistakes(exercise.chapter)
    for number, mistake in enumerate(exercise.mistakes):
        name, texts = mistake.cause.name, answering(exercise, typed(exercise, mistake))
        yield Case(f"{exercise.id}, mistake {number}: {name}", exercise.id, texts, mistake=name)
    for number, code in enumerate(other_forms(exercise)):
        yield Case(f"{exercise.id}, right answer {number}", exercise.id, answering(exercise, code), is_right=True)


def cases_of_set(name, files):
    """Each file is typed into its chapter's top, and leaves the other parts empty."""
    texts = {}
    for chapter, text in files.items():
        texts |= {id: "" for id in stubs_of(chapter) if id != ENDING} | {chapter.id: text}
    for chapter, text in files.items():
        answered = re.findall(r"(?m)^(?:def|class) (\w+)", text)
        for item in chapter.items:
            is_left_out = name == "scalar" and item in WRITTEN and item.name not in answered  # no part of mnist
            if not (is_left_out or item.needs):
                yield Case(f"{item.id} in {name}", item.id, texts, is_right=True)


def sets_of_right_answers():
    chapters = CATALOG.chapters
    for folder in sorted((ROOT / "tests" / "right_answers").iterdir()):
        paths = {chapter: folder / chapter.file_name for chapter in chapters}
        yield folder.name, {chapter: path.read_text("utf-8") for chapter, path in paths.items() if path.exists()}
    yield "the solutions", {one: stubs.with_plain_imports(one.solution_text, one, chapters) for one in chapters}


def start_in_browser(browser, address, batches):
    def job(case):
        arguments = {"item": case.item}
        return json.dumps({"name": "check", "arguments": arguments, "language": "en", "texts": case.texts, "lost": {}})

    browser.get(address)
    browser.execute_script(START, [[[case.name, job(case)] for case in batch] for batch in batches])


def from_browser(browser):
    def progress():
        return browser.execute_script("return window.isDone ? 'done' : Object.keys(answers).length")

    while (so_far := progress()) != "done":
        WebDriverWait(browser, 2 * PATIENCE).until(
            lambda _, so_far=so_far: progress() != so_far, f"stuck after {so_far} verdicts"
        )
    found = {}
    for name, reply in json.loads(browser.execute_script("return JSON.stringify(answers)")).items():
        answer = json.loads(reply.get("answer", "{}"))
        assert "result" in answer, (name, reply)
        found[name] = answer["result"]["result"]
    return found


def from_terminal(cases, folder):
    workspace, found = Workspace(folder / "exercises"), {}
    workspace.add(CATALOG.chapters)
    work, texts = None, {}
    for case in cases:
        if case.texts != texts:
            for chapter in (one for one in CATALOG.chapters if stubs_of(one).keys() & {*texts, *case.texts}):
                parts = [case.texts.get(id, stub) for id, stub in stubs_of(chapter).items()]
                workspace.path(chapter).write_text(joined(parts), encoding="utf-8")
            work, texts = workspace.work(), case.texts
        found[case.name] = work.result(CATALOG.item(case.item)).to_json()
    return found


def comparable(result):
    """All of it, but for two things that differ between two terminals as well.

    Each version of Python and NumPy has its own words for an error. And some answers train from unseeded weights.
    """
    text = json.dumps(result, indent=1)
    return re.sub(r"reads \d+\.\d+%", "reads N%", re.sub(r"(\\n\w+Error): (?:[^\\\"]|\\[^n])*", r"\1", text))


def assert_same(in_browser, in_terminal):
    assert in_browser.keys() == in_terminal.keys()
    differing = [name for name in in_terminal if comparable(in_browser[name]) != comparable(in_terminal[name])]
    for name in differing[:1]:
        assert comparable(in_browser[name]) == comparable(in_terminal[name]), differing


def causes(result):
    return {check["mistake"] for check in result["checks"] if check["status"] == "failed"}


def test_every_mistake_and_right_answer(browser, host, tmp_path, monkeypatch):
    assert [item.name for item in CATALOG.items if item.needs] == ["plot_sin_cos", "show_digit"]
    batches = [list(cases_of_set(*pair)) for pair in sets_of_right_answers()]
    batches += [list(cases_of(exercise)) for exercise in reversed(WRITTEN) if not exercise.needs]  # the slow ones first
    cases = [case for batch in batches for case in batch]
    monkeypatch.chdir(tmp_path)
    start_in_browser(browser, host.address, batches)
    in_terminal = from_terminal(cases, tmp_path)
    in_browser = from_browser(browser)
    assert_same(in_browser, in_terminal)
    assert [case.name for case in cases if (in_browser[case.name]["status"] == "passed") != case.is_right] == []
    # Typed out, a few have lines to look at, which give a closer cause. Two call an exercise that is still to do.
    otherwise = [case.name for case in cases if case.mistake and case.mistake not in causes(in_browser[case.name])]
    assert len(otherwise) <= 10, otherwise


RIGHT = "return 1 / (1 + np.exp(-x))"
# The body of sigmoid, and the cause that it gets. None if it passes.
ACCIDENTS = {
    "while True: pass": "endless-loop",
    "return sigmoid(x)": "endless-recursion",
    "return list(map(sigmoid, [x]))": "endless-recursion",
    "return sum(sigmoid(row) for row in [x])": "endless-recursion",
    "return np.vectorize(sigmoid)(x)": "endless-recursion",
    "return np.apply_along_axis(sigmoid, 0, np.atleast_1d(x))": "endless-recursion",
    "class Layer:\n    def __call__(self): return self()\nLayer()()": "endless-recursion",
    f"def down(n): return n and down(n - 1)\ndown(500)\n{RIGHT}": None,
    "return np.ones((10**5, 10**5))": "out-of-memory",
    "return np.ones((10**5, 1)) - np.ones(10**5)": "out-of-memory",
    "return np.arange(10**10)": "out-of-memory",
    "return [0] * 10**10": "out-of-memory",
    "return float(input('x? '))": "asks-for-input",
    "exit()": "calls-exit",
    "import time; time.sleep(3600)": "too-slow",
    f"import time; time.sleep(1)\n{RIGHT}": None,
    f"print('こんにちは', x)\n{RIGHT}": None,
    f"breakpoint()\n{RIGHT}": None,
    f"open('out.txt', 'w').write('text')\n{RIGHT}": None,
    f"import matplotlib.pyplot as plt\nimport scipy.special\n{RIGHT}": None,
}
LACKING = [
    "import scipy.special\nreturn scipy.special.expit(x)",
    "import matplotlib.pyplot as p\np.plot(x)",
    "plt.plot(x)",
]


def sigmoid_with(body):
    code = f"def sigmoid(x):\n{textwrap.indent(body, '    ')}"
    return Case(body, "ch03.sigmoid", answering(CATALOG.item("ch03.sigmoid"), code))


def test_accidents(browser, host, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.breakpointhook", lambda: None)
    start_in_browser(browser, host.address, [[sigmoid_with(body)] for body in [*ACCIDENTS, *LACKING]])
    in_terminal = from_terminal(map(sigmoid_with, ACCIDENTS), tmp_path)
    in_browser = from_browser(browser)
    for body in LACKING:
        message = in_browser.pop(body)["checks"][0]["message"]
        assert re.match("This needs `(scipy|matplotlib)`, which is not here. In a browser", message), body
    assert {body: result["checks"][0]["mistake"] for body, result in in_browser.items()} == ACCIDENTS
    assert_same(in_browser, in_terminal)


TO_CELSIUS = "def to_celsius(fahrenheit):\n    return {}"
THERMOMETER = """class Thermometer:
    record = -np.inf
    def read(self, fahrenheit):
        self.record = {}
    def highest(self):
        return self.record"""
WEATHER = {
    "right": ("(fahrenheit - 32) * 5 / 9", "max(self.record, to_celsius(fahrenheit).max())"),
    "catalogued": ("fahrenheit - 32 * 5 / 9", "(fahrenheit.max() - 32) * 5 / 9"),
    "missing the sweep": ("(fahrenheit.clip(-40, 120) - 32) * 5 / 9", "max(self.record, fahrenheit.max())"),
}


@pytest.mark.parametrize("is_public", [True, False])
def test_a_pack_of_ones_own(browser, tmp_path, is_public):
    """A private one's results are recorded here, and played back on a machine of 32 bits."""
    pack = shutil.copytree(ROOT / "tests" / "packs" / "weather", tmp_path / "weather")
    manifest = pack / "pack.toml"
    manifest.write_text("public = true\n" * is_public + manifest.read_text("utf-8"), "utf-8")
    options = {"cwd": tmp_path, "env": {"FISHBOOK_PACKS": str(pack)}}
    assert fishbook("init", ".", "--chapters", "weather", **options).returncode == 0
    cases, in_terminal = [], {}
    for name, (celsius, record) in WEATHER.items():
        texts = {"weather": "import numpy as np", "weather.to_celsius": TO_CELSIUS.format(celsius)}
        texts["weather.Thermometer"] = THERMOMETER.format(record)
        (tmp_path / "exercises" / "weather_units.py").write_text(joined(texts.values()), "utf-8")
        for result in json.loads(fishbook("check", "--json", **options).stdout)["exercises"]:
            cases.append(Case(f"{name}: {result['name']}", result["name"], texts))
            in_terminal[cases[-1].name] = result
    assert [result["status"] for result in in_terminal.values()] == ["passed"] * 3 + ["failed", "failed", "todo"] * 2
    with hosted(built(tmp_path / "site", "--chapters", "weather", env=os.environ | options["env"])) as host:
        start_in_browser(browser, host.address, [cases])
        assert_same(from_browser(browser), in_terminal)
