"""Train a network and draw for it, in a real browser."""

import json
import re
import zipfile

import numpy as np
import pytest
from drawing import draw, solved
from kit import fishbook
from PIL import Image
from selenium.webdriver import Keys

pytestmark = pytest.mark.lengthy


def start(visit, **settings):
    if not visit.all("#settings[open]"):
        visit.press("#settings summary")
    visit.press("#defaults")
    for name, value in settings.items():
        visit.one(f"[name={name}]").clear()
        visit.one(f"[name={name}]").send_keys(str(value))
    earlier = visit.all("#outcome p")
    visit.press("#train")
    visit.until(lambda: not set(earlier) & set(visit.all("#outcome p")))


def train(visit, **settings):
    start(visit, **settings)
    return ending(visit)


def ending(visit):
    visit.one("#outcome:not([aria-busy]) p")
    return visit.text("#outcome")


def losses(visit):
    return visit.browser.execute_script("return document.querySelector('.loss polyline').points.length")


def test_train_draw_stop_reload_and_download(visit, host, tmp_path):
    visit.open("ch05/train")
    visit.one("#waiting a")
    assert [link.get_attribute("hash") for link in visit.all("#waiting a")] == ["#ch04.train", "#ch05.TwoLayerNet"]
    assert not visit.one("#train").is_displayed() and not any(name.startswith("data") for name in host.requests)

    visit.put(solved("3-5"))
    visit.reload()
    start(visit, steps="many")
    assert visit.one("[aria-invalid]").get_attribute("name") == "steps" and "valid integer" in visit.text("#settings")
    assert draw(visit, 2) == "" and "Once your network is trained" in visit.text("#told")

    start(visit, steps=600)
    early = visit.until(lambda: losses(visit))
    visit.until(lambda: losses(visit) > early)
    assert re.search(r"step \d+ of 600", visit.text("#status"))
    assert float(re.search(r"reads ([\d.]+)%", ending(visit))[1]) > 88
    visit.until(lambda: visit.text("#answer") == "2")  # what was drawn while it trained
    assert [draw(visit, 4, "mouse"), draw(visit, 3, "pen"), draw(visit, 0, "touch")] == ["4", "3", "0"]
    shares = [int(share) for share in re.findall(r"(\d+)%", visit.text("#bars"))]
    assert len(shares) == 10 and shares[0] == max(shares) and sum(shares) == pytest.approx(100, abs=5)

    start(visit, steps=1_000_000)
    visit.until(lambda: "of 1,000,000" in visit.text("#status") and losses(visit) > 5)
    visit.press("#train")
    assert "Stopped at step" in ending(visit) and losses(visit) > 5
    assert draw(visit, 6) == "6"  # the trained network has outlasted that worker

    visit.reload()
    assert "Your network is trained" in ending(visit) and losses(visit) > 100
    assert visit.one("[name=steps]").get_attribute("value") == "600"
    visit.one("#example").send_keys(Keys.ENTER)
    visit.until(lambda: "The right answer is 7" in visit.text("#told"))
    assert visit.text("#answer") == "7"
    assert visit.browser.execute_script("return JSON.stringify(localStorage).length") < 100_000

    visit.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    visit.press("#download")
    with zipfile.ZipFile(visit.until(lambda: next(tmp_path.glob("*.zip"), None))) as archive:
        archive.extractall(tmp_path / "download")
    (run,) = (tmp_path / "download").rglob("exercises/.runs/ch05-1.npz")
    Image.fromarray(np.pad(np.zeros((80, 8), np.uint8), 40, constant_values=255)).save(tmp_path / "one.png")
    done = fishbook("read", tmp_path / "one.png", "--json", cwd=run.parents[2])
    assert json.loads(done.stdout)["images"][0]["digit"] == 1, done.stderr


def test_a_run_diverges_and_the_browser_refuses_the_next_ones_network(visit):
    refusal = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); };"
    visit.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": refusal})
    overflows = "def sigmoid(x):\n    return np.exp(x) / (1 + np.exp(x))"
    visit.open("ch04/train").put(solved("3-4") | {"ch03.sigmoid": overflows})
    visit.reload()
    assert re.search(r"diverged: at step \d+ the loss became nan", train(visit, learning_rate=1e6))
    assert "refuses to keep the trained network" in train(visit, steps=300)
    assert draw(visit, 0) == "0"
