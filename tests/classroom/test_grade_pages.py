"""The pages in a real browser, and the spreadsheet's cells: whatever a student wrote stays text."""

import os
import shutil
from pathlib import PurePath

import pytest
from grade_runs import FULL, ONE_GATE, RIGHT, grade, result, rows, with_xor

from fishbook.classroom.listing import numbered
from fishbook.engine.load.library import Library

MARKUP = "<img src=x onerror=document.title='ran'>"
CLOSERS = "</pre></bdi></title></style><script>document.title='ran'</script>"
NAME = f'{MARKUP} "学生" #1 100%'
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1+1", " =1"]


@pytest.fixture
def browser(tmp_path):
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "disable-component-update"]
    flags += ["disable-background-networking", f"user-data-dir={tmp_path / 'profile'}"]
    for flag in flags + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_the_pages_in_a_browser(archive, tmp_path, browser):
    def find(selector):
        return browser.find_elements("css selector", selector)

    def texts(selector):
        return [element.text for element in find(selector)]

    def is_plain_and_fits_a_phone():
        browser.set_window_size(400, 800)
        is_wider = browser.execute_script("return document.documentElement.scrollWidth > innerWidth")
        browser.set_window_size(1100, 800)
        return not find("script, img, link, iframe") and browser.title.endswith("fishbook") and not is_wider

    line = f'print("{CLOSERS}", chr(0xD800))  # {MARKUP}'
    sent = {f"{NAME}/{MARKUP}.py": with_xor(line), f"{NAME}/{MARKUP}.pdf": "", "student03.pdf": ""}
    out = tmp_path / "out"
    grade(archive(sent | {"student01.py": RIGHT, "student02.py": with_xor("pass")}), out, "--jobs", 1)

    browser.get((out / "index.html").as_uri())
    assert is_plain_and_fits_a_phone()
    assert texts(".tiles .big") == ["4", f"{FULL - ONE_GATE}", "1", "2"]
    assert texts("#spread b") == [""] * 7 + ["2", "", "1"]
    assert texts(".rates .figure") == ["75%", "75%", "75%", "25%"]
    assert texts("#flags th") == [NAME, "student03"]
    [check, *_] = result(out, "student02")["exercises"][-1]["checks"]
    assert texts(".mistake h3") == [f"{check['mistake']} in ch02.XOR"]
    assert texts(".mistake a") == [NAME, "student02"]

    find(".mistake a")[0].click()
    assert is_plain_and_fits_a_phone()
    assert (texts("h1"), texts("#points")) == ([NAME], [f"{FULL - ONE_GATE}"])
    assert texts(".diagnosis")[0] == check["message"].replace("`", "")
    assert line in texts(".listing")[0] and CLOSERS in texts(".printed")[0]
    assert f"{MARKUP}.pdf" in texts("#flags")[0]
    find("#files summary")[0].click()
    assert with_xor(line).strip() in texts("#files pre")[0]


def test_no_cell_is_a_formula(archive, tmp_path):
    names = [*FORMULAS, 'a,"b"']
    grade(archive({f"{name}/=2+2.py": b"\0" for name in names}), tmp_path / "out", "--jobs", 1)
    found = rows(tmp_path / "out")
    assert set(found) == {f"'{name}" for name in FORMULAS} | {'a,"b"'}
    assert all(row["flags"].startswith("'=2+2.py") for row in found.values())


@pytest.mark.parametrize("last", ["return 1", "print 1"])
def test_a_listing_folds_docstrings_and_keeps_line_numbers(last):
    code = f'a = 1\ndef f():\n    """One.\n\n    A "b".\n    """\n    {last}\n\n\nb = 2\n'
    definition = Library({"a.py": code.encode()}).source(PurePath("a.py")).definitions["f"]
    assert numbered(definition) == [(2, "def f():"), (3, '    """One. …"""'), (7, f"    {last}")]
