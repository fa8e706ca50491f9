"""The site in Chromium: its first verdict beside bare Pyodide, its later verdicts, and its size.

Each first visit is in a new browser with an empty cache, from a server on this computer. Times are taken in the page,
from the start of its navigation. Bare Pyodide is its npm package as it comes, with NumPy's wheel, in a worker.
"""

import json
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timing import CATALOG, row

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/site")]

from browser import started
from kit import solution
from visiting import Host, Visit, built, hosted

from fishbook.site.build import tools

ROUNDS = 5
FIRST_TARGET, LATER_TARGET, SIZE_TARGET = 1.5, 100, 2_000_000
WRONG_SOFTMAX = "def softmax(x):\n    e = np.exp(x - x.max())\n    return e / e.sum()"

BARE_PAGE = """<script>
new Worker("bare.js", {type: "module"}).onmessage = () => { window.times = {ready: performance.now()}; };
</script>"""
BARE_WORKER = """
import { loadPyodide } from "./loader.js";
import createPyodideModule from "./glue.js";
const pyodide = await loadPyodide({indexURL: ".", createPyodideModule, packages: [new URL("WHEEL", location).href]});
pyodide.runPython("import numpy");
postMessage("ready");
"""
# An earlier visit has left an answer, so its verdict is asked for as soon as the page starts.
NOTE_TIMES = """
localStorage.setItem(`fishbook 1 ${new URL(".", location.href).pathname} text/ch03.softmax`, ANSWER);
window.seen = {};
new MutationObserver(() => {
    if (document.querySelector(".cm-content")) seen.editor ??= performance.now();
    if (document.querySelector(".found > header")) window.times ??= {...seen, ready: performance.now()};
}).observe(document, {childList: true, subtree: true});
"""
CHECK_AND_TIME = """
const done = arguments[0], started = performance.now();
const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - started));
});
observer.observe(document.querySelector(".found"), {childList: true});
document.querySelector("#check").click();
"""


def write_bare(folder: Path) -> Path:
    shutil.copytree(tools.node_modules() / "pyodide", folder)
    (folder / "pyodide.mjs").rename(folder / "loader.js")
    (folder / "pyodide.asm.mjs").rename(folder / "glue.js")
    wheel = Path(shutil.copy(tools.numpy_wheel(), folder))
    (folder / "index.html").write_text(BARE_PAGE)
    (folder / "bare.js").write_text(BARE_WORKER.replace("WHEEL", wheel.name))
    return folder


def first_visit(folder: Path, answer: str | None) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as profile, started(Path(profile)) as browser, hosted(folder) as host:
        host.types[".wasm"] = "application/wasm"  # which bare Pyodide needs
        if answer:
            script = NOTE_TIMES.replace("ANSWER", json.dumps(answer))
            browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": script})
        browser.get(f"{host.address}#ch03.softmax")
        return Visit(browser, host.address).until(lambda: browser.execute_script("return window.times"))


def first_verdicts(site: Path, bare: Path) -> None:
    visits = {"bare": (bare, None), "right": (site, solution("ch03.softmax")), "wrong": (site, WRONG_SOFTMAX)}
    rounds = [{name: first_visit(*visit) for name, visit in visits.items()} for _ in range(ROUNDS)]

    def median(name: str, moment: str = "ready") -> float:
        return statistics.median(times[name][moment] for times in rounds) / 1000

    row("bare Pyodide has imported NumPy", f"{median('bare'):.2f} s")
    editor = median("right", "editor")
    row("the exercise can be read and edited", f"{editor:.2f} s", "before Python", editor < median("bare"))
    for name in ("right", "wrong"):
        ratio = median(name) / median("bare")
        figure = f"{median(name):.2f} s, {ratio:.2f}x"
        row(f"first verdict, on a {name} answer", figure, f"within {FIRST_TARGET}x", ratio <= FIRST_TARGET)


def later_verdicts(visit: Visit) -> None:
    """Every exercise is solved, so that there is as much as possible to check again behind each verdict."""
    exercises = [exercise for exercise in CATALOG.exercises if not exercise.needs]
    visit.put({exercise.id: solution(exercise.id) for exercise in exercises})
    times: dict[str, dict[str, float]] = {"failed": {}, "passed": {}}
    for exercise in exercises:
        visit.open(exercise.id).verdict()
        right = solution(exercise.id)
        answers = {"failed": right.replace("### BEGIN SOLUTION", "return 0.5"), "passed": re.sub("### ", "# ", right)}
        for status, answer in answers.items():
            visit.write(answer)
            times[status][exercise.id] = visit.browser.execute_async_script(CHECK_AND_TIME)
            assert visit.verdict() == status, exercise.id
    for status, taken in times.items():
        slowest = max(taken, key=taken.__getitem__)
        row(f"Check to {status}, median of {len(taken)}", f"{statistics.median(taken.values()):.0f} ms")
        row(f"  the slowest: {slowest}", f"{taken[slowest]:.0f} ms")
    median = statistics.median(time for taken in times.values() for time in taken.values())
    row("Check to verdict, median of all", f"{median:.0f} ms", f"under {LATER_TARGET} ms", median < LATER_TARGET)


def sizes(host: Host) -> None:
    """All that a first visit fetches, what is kept for offline use included. The server compresses nothing."""
    ours = host.bytes_sent(leaving_out=("pyodide-", "numpy-"))
    theirs = host.bytes_sent() - ours
    row("first download: Pyodide and NumPy", f"{theirs / 1e6:.2f} MB")
    row("first download: all the rest", f"{ours / 1e6:.2f} MB", "under 2 MB", ours < SIZE_TARGET)
    digits = [name for name in host.requests if name.startswith("data-")]
    row("files of digits in it", str(len(digits)), "none", not digits)


def main(folder: Path) -> None:
    site = built(folder / "site")
    first_verdicts(site, write_bare(folder / "bare"))
    with started(folder / "profile") as browser, hosted(site) as host:
        visit = Visit(browser, host.address).open()
        visit.until(lambda: visit.text("#offline"))
        sizes(host)
        later_verdicts(visit)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
