"""Downloading, opening and trying, in a real browser."""

import numpy as np
import pytest
from kit import run
from worker_kit import unzipped, zipped

from fishbook.basics.scratch import fill
from fishbook.demos import kept_runs
from fishbook.demos.weights import Weights
from fishbook.site.worker.uploads import MAX_CHOSEN

pytestmark = pytest.mark.lengthy

RELU = "def relu(x):\n    return np.maximum(x, 0)"
SIGMOID = "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))"
TRY = "#try .cm-editor"
COUNT_NETWORKS = """
    indexedDB.open(`fishbook 1 ${new URL(".", location.href).pathname} networks`).onsuccess = ({target}) => {
        const counting = target.result.transaction("networks").objectStore("networks").count();
        counting.onsuccess = () => arguments[0](counting.result);
        target.result.close();
    };
"""


def stored(visit):
    """The learner's texts, and the copies of earlier ones."""
    everything = visit.browser.execute_script("return {...localStorage}")
    kept = {key.split(" ")[-1]: value for key, value in everything.items()}
    return {key: value for key, value in kept.items() if key.startswith(("text/", "earlier/"))}


def opened(visit, path, saying):
    visit.one("#upload").send_keys(str(path))
    visit.until(lambda: saying in visit.text("#notice"))


def test_work_leaves_as_a_workspace_and_comes_back(visit, tmp_path):
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    visit.browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    visit.open("ch03.relu").write(RELU)
    visit.press("#download")
    visit.until((download := tmp_path / "fishbook-work.zip").exists)
    files = unzipped(download.read_bytes())
    fill(tmp_path / "unzipped", files)
    done = run("-m", "pytest", "exercises", "-k", "ch03", cwd=tmp_path / "unzipped")
    assert "1 passed, 0 failed, 8 to do" in done.stdout, done.stdout + done.stderr

    before = stored(visit)
    opened(visit, download, "Nothing was changed.")
    assert stored(visit) == before == {"text/ch03.relu": RELU}

    # Edited on Windows, in a workspace that was made in Japanese.
    run("-m", "fishbook", "init", "other", "--chapters", "3", "--lang", "ja", cwd=tmp_path)
    text = (tmp_path / "other/exercises/ch03_network.py").read_text(encoding="utf-8")
    text = text.replace("def relu(", "def relu(x):\n    return half(x)\n\n\ndef unused(")
    text = text.replace("import numpy as np", "import numpy as np\nfrom mine import half")
    edited = {"exercises\\ch03_network.py": text.replace("\n", "\r\n"), "exercises\\mine.py": "half = abs\n"}
    (tmp_path / "edited.zip").write_bytes(zipped(edited))
    opened(visit, tmp_path / "edited.zip", "cannot edit them here: mine.py")
    assert visit.code() == "def relu(x):\n    return half(x)"
    changed = {"text/ch03", "text/ch03.relu", "earlier/ch03.relu", "text/ch03.identity_function", "text/file/mine.py"}
    assert stored(visit).keys() == changed
    visit.press("#undo-open")
    assert visit.code() == RELU and stored(visit) == before

    with (tmp_path / "huge.zip").open("wb") as file:
        file.truncate(MAX_CHOSEN + 1)
    opened(visit, tmp_path / "huge.zip", "Zip only the folder")
    (tmp_path / "<b>.rar").write_bytes(b"Rar!")
    opened(visit, tmp_path / "<b>.rar", "and not <b>.rar.")
    assert stored(visit) == before


def test_earlier_code_and_a_network_move_to_another_browser(visit, tmp_path):
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    visit.browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    visit.open("ch04/train").put({"ch03": "oops(", "ch03.relu": "# the first try"})
    trained = kept_runs.KeptRun("ch04", {}, 0, True, np.ones(1), np.array([[1, 0.9, 0.9]]))
    network = kept_runs.keep(tmp_path, trained, Weights(*({} for _ in Weights._fields))).read_bytes()
    (tmp_path / "a.zip").write_bytes(zipped({"ch03_network.py": RELU, ".runs/ch04-1.npz": network}))
    opened(visit, tmp_path / "a.zip", "Opened your work")
    visit.until(lambda: "90.00%" in visit.text("#outcome"))
    before = stored(visit)
    assert before.keys() == {"text/ch03.relu", "earlier/ch03.relu", "earlier/ch03"}
    visit.press("#download")
    visit.until((download := tmp_path / "fishbook-work.zip").exists)
    assert unzipped(download.read_bytes())["exercises/.runs/ch04-1.npz"] == network

    visit.browser.execute_cdp_cmd(
        "Storage.clearDataForOrigin",
        {"origin": visit.browser.execute_script("return origin"), "storageTypes": "local_storage,indexeddb"},
    )
    visit.reload()
    for _ in range(2):  # Undo takes all of it back, so the second time is like the first
        assert stored(visit) == {}
        opened(visit, download, "Opened your work")
        assert stored(visit) == before and "left out" not in visit.text("#notice")
        visit.until(lambda: "90.00%" in visit.text("#outcome"))
        visit.press("#undo-open")
        visit.until(lambda: visit.browser.execute_async_script(COUNT_NETWORKS) == 0)


def tried(visit, code):
    visit.write(code, TRY)
    visit.press("#run")
    visit.until(lambda: not visit.one("#stop").is_displayed())
    return visit.text("#printed").strip(), visit.text("#ending")


def test_a_few_lines_run_fail_and_are_stopped(visit):
    visit.open("ch03.sigmoid").write(SIGMOID)
    visit.press("#try summary")
    assert tried(visit, "print('<b>')\n>>> sigmoid(np.zeros(1))\narray([0.5])") == ("<b>\narray([0.5])", "")

    printed, ending = tried(visit, "print(1)\nrelu(2)")
    assert printed == "1" and "relu still has the stub's raise line" in ending
    assert visit.text("#try .at-fault") == "relu(2)"
    assert visit.one("#ending a.line").get_attribute("href").endswith("#ch03.relu:11")

    visit.write("while True:\n    print('again')", TRY)
    visit.press("#run")
    visit.until(lambda: "Only the first 20,000 characters" in visit.text("#printed"))
    assert visit.check() == "passed"
    visit.press("#stop")
    visit.until(lambda: visit.text("#ending") == "Stopped.")
    assert len(visit.text("#printed")) < 20_100 and visit.browser.switch_to.active_element == visit.one("#run")

    lines = "from fishbook import load_mnist\nimport ch03_network\nch03_network.sigmoid is sigmoid"
    assert tried(visit, lines) == ("True", "")
