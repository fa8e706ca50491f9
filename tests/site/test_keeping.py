"""Work is never lost: not to a reload, a second tab, a new version, a full disk or a missing network."""

import shutil

import pytest
from kit import CATALOG, solution
from visiting import Visit, built, hosted

pytestmark = pytest.mark.lengthy

RELU = "def relu(x):\n    return np.maximum(0, x)"
CHAPTER_3 = {exercise.id: solution(exercise.id) for exercise in CATALOG.chapter("ch03").exercises}


def status_of(visit, id):
    return visit.one(f'nav a[data-id="{id}"] .mark').get_attribute("class").removeprefix("mark ")


def test_each_keystroke_and_the_progress_survive_a_reload(visit, host):
    visit.open("ch03.relu")
    visit.write(RELU)
    assert visit.check() == "passed"
    visit.open("ch03.sigmoid").write("# ")
    visit.keys("x")
    host.held_back.append("pyodide")
    visit.open()
    visit.reload()
    assert visit.text("h1") == "sigmoid" and visit.code() == "# x"
    assert status_of(visit, "ch03.relu") == "passed"


def test_a_reset_can_be_undone_even_after_a_reload(visit):
    visit.open("ch03.relu")
    stub = visit.code()
    for text in ("# first", "# second"):
        visit.write(text)
        visit.press("#reset")
        assert visit.code() == stub
    visit.reload()
    visit.write("# third")
    seen = []
    for _ in range(3):
        visit.press("#undo-reset")
        seen.append(visit.code())
    assert seen == ["# second", "# first", "# third"]


def test_two_tabs_keep_each_others_work(visit):
    browser = visit.browser
    visit.open("ch03.relu")
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    visit.open("ch03.relu")
    visit.write("# from the second")
    visit.open("ch03.sigmoid")
    visit.write("# sigmoid")
    browser.switch_to.window(first)
    visit.until(lambda: visit.code() == "# from the second")
    visit.press(".side > .cm-editor .cm-content")
    visit.put({"ch03.relu": "# unheard of"})  # as if this tab had slept through it
    visit.keys("!")
    assert visit.code() == "# from the second!"
    visit.press("#undo-reset")
    assert visit.code() == "# unheard of"
    assert visit.open("ch03.sigmoid").code() == "# sigmoid"


FULL = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); };"
BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }});"


@pytest.mark.parametrize("refusal", [FULL, BLOCKED], ids=["full", "blocked"])
def test_it_says_so_if_storage_is_refused_and_goes_on_working(visit, refusal):
    visit.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": refusal})
    visit.open("ch03.relu")
    visit.write(RELU)
    assert "refuses to keep your work" in visit.text("#warning") and "is kept" not in visit.text("#menu")
    visit.open("ch03.sigmoid")
    assert visit.open("ch03.relu").verdict() == "passed"


def test_offline_after_the_first_visit_with_the_digits_once_they_were_needed(visit, host):
    visit.open("ch03.relu")
    visit.until(lambda: visit.text("#offline"))
    assert host.bytes_sent(leaving_out=("pyodide-", "numpy-")) < 2_000_000
    host.is_online = False
    visit.put(CHAPTER_3)
    visit.reload()
    assert visit.verdict() == "passed"
    visit.press("#language option[value=ko]")
    visit.one("html[lang=ko]")
    visit.press("#language option[value=en]")
    visit.one("html[lang=en]")
    assert visit.open("ch03.mnist").verdict() == "error"
    assert "Your code is not at fault" in visit.text("#verdict") and status_of(visit, "ch03.mnist") == "todo"

    host.is_online = True
    assert visit.check() == "passed" and "97.70%" in visit.text("#verdict")
    assert 0 < len([name for name in host.requests if name.startswith("data-")]) <= 4
    host.is_online = False
    visit.reload()
    assert visit.verdict() == "passed"


def test_an_end_to_end_item_follows_its_parts_by_itself(visit):
    visit.open("ch03.sigmoid")
    visit.put(CHAPTER_3)
    visit.reload()
    visit.until(lambda: status_of(visit, "ch03.mnist") == "passed")
    visit.write("def sigmoid(x):\n    return x")
    assert visit.check() == "failed"
    visit.until(lambda: status_of(visit, "ch03.mnist") == "todo")


IS_KEPT_FOR_OFFLINE = """
const version = document.querySelector("meta[name=version]").content;
arguments[0]((await (await caches.match("list-of-files")).text()).includes(version));
"""


def test_a_new_version_is_taken_at_once_and_keeps_the_work(browser, book_site, tmp_path):
    folder = shutil.copytree(book_site, tmp_path / "site")
    with hosted(folder) as host:
        visit = Visit(browser, host.address).open("ch02.AND")
        visit.write("# of a chapter that goes")
        visit.open("ch03.relu")
        visit.write(RELU)
        visit.until(lambda: visit.text("#offline"))

        built(folder, "--chapters", "3")
        host.requests.clear()
        visit.reload()
        assert len(visit.all("nav summary")) == 1
        assert visit.code() == RELU and visit.verdict() == "passed"
        assert not [name for name in host.requests if name.startswith(("pyodide", "numpy"))]
        visit.until(lambda: browser.execute_async_script(IS_KEPT_FOR_OFFLINE))
        host.is_online = False
        visit.reload()
        assert len(visit.all("nav summary")) == 1
        assert visit.verdict() == "passed"

        host.is_online = True
        built(folder, "--chapters", "2-3")
        visit.reload()
        assert visit.open("ch02.AND").code() == "# of a chapter that goes"


@pytest.mark.parametrize("name", ["pyodide-wasm", "pyodide-library", "kit"])
def test_a_download_that_is_cut_short_is_named_and_the_work_can_still_be_written(browser, book_site, tmp_path, name):
    (file,) = shutil.copytree(book_site, tmp_path / "site").glob(f"files/{name}-*")
    whole = file.read_bytes()
    file.write_bytes(whole[:100_000])
    with hosted(tmp_path / "site") as host:
        visit = Visit(browser, host.address).open("ch03.relu")
        visit.write(RELU)
        assert visit.check() == "error" and "Python could not be loaded" in visit.text("#verdict")
        file.write_bytes(whole)
        assert visit.check() == "passed"


def test_a_status_holds_only_for_the_code_that_got_it(visit):
    visit.open("ch03.relu").write(RELU)
    assert visit.check() == status_of(visit, "ch03.relu") == "passed"
    visit.press("#reset")
    assert status_of(visit, "ch03.relu") == "todo"
    visit.press("#undo-reset")
    assert status_of(visit, "ch03.relu") == "passed"
    visit.write("def relu(x):\n    return x")
    visit.open("ch03.sigmoid")
    visit.until(lambda: status_of(visit, "ch03.relu") == "failed")


COUNT_RUNS = """
window.jobs = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (job) {
    if (typeof job === "string") jobs.push(`${JSON.parse(job).name} ${JSON.parse(job).arguments.item}`);
    post.call(this, job);
};
"""


def test_code_that_hung_is_not_run_unasked_until_it_or_its_helper_changes(visit):
    visit.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": COUNT_RUNS})
    top = "import numpy as np\n\nArray = Network = None\n\n\ndef smooth(x):\n    {}"
    visit.open("ch03.sigmoid")
    answer = {"ch03.sigmoid": "def sigmoid(x):\n    return smooth(x)"}
    visit.put(CHAPTER_3 | answer | {"ch03": top.format("while True: pass")})
    visit.reload()
    assert visit.verdict() == "failed"
    visit.reload()
    assert "was not checked again" in visit.text("#verdict")
    visit.until(lambda: "check ch03.batch_accuracy" in visit.browser.execute_script("return jobs"))
    assert visit.open("ch03.relu").verdict() == "passed"
    assert not {"check ch03.sigmoid", "stamp_of ch03.mnist"} & set(visit.browser.execute_script("return jobs"))
    visit.open("ch03").write(top.format("return 1 / (1 + np.exp(-x))"), ".task")
    visit.open("ch03.relu")
    visit.until(lambda: status_of(visit, "ch03.sigmoid") == "passed")


def test_a_stalled_download_and_a_late_language_hold_nothing_up(visit, host):
    host.held_back += ["data-", "page-ja"]
    visit.open("ch03.relu").put(CHAPTER_3)
    visit.open("ch03.mnist").until(lambda: "Fetching" in visit.text("#verdict"))
    visit.press("#language option[value=ja]")
    visit.press("#language option[value=en]")
    visit.open("ch03.relu").press("#try summary")
    visit.write("6 * 7", "#try")
    visit.press("#run")
    visit.until(lambda: visit.text("#printed").strip() == "42")
    host.released.set()
    assert visit.open("ch03.mnist").verdict() == "passed" and visit.text("#check") == "Check"


def test_lines_that_need_the_digits_offline_are_not_blamed(visit, host):
    visit.open("ch03.relu").until(lambda: visit.text("#offline"))
    host.is_online = False
    visit.press("#try summary")
    visit.write("from fishbook import load_mnist\nload_mnist()", "#try")
    visit.press("#run")
    visit.until(lambda: "Your code is not at fault" in visit.text("#ending"))
