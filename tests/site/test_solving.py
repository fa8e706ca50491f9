"""A learner's loop in a real browser."""

import pytest
from kit import in_language, solution
from selenium.webdriver import Keys

from fishbook.report import HEADINGS
from fishbook.site.words import WORDS

pytestmark = pytest.mark.lengthy

WHOLE_BATCH = "def softmax(x):\n    e = np.exp(x - x.max())\n    return e / e.sum()"
RELU = "def relu(x):\n    return np.maximum(0, x)"


def test_fail_take_hints_solve_and_go_on(visit, host):
    visit.open("ch03.softmax")
    assert "book 3.5.2" in visit.text(".task") and visit.all(".formula math")
    visit.write(WHOLE_BATCH)
    assert visit.check() == "failed"
    assert visit.text(".cause").startswith("The whole batch sums to 1, not each row.")
    assert visit.text(".at-fault").strip() == "return e / e.sum()"
    assert visit.text("a.line b") == visit.all(".side > .cm-editor .cm-gutterElement")[-1].text

    for step in (1, 2, 3):
        visit.press("#hint")
        assert [title.text for title in visit.all("#hints h2")] == [f"Hint {n + 1} of 3" for n in range(step)]
    visit.press("#hint")
    assert not visit.text("#hints")

    visit.write(solution("ch03.softmax"))
    assert "changed your code since" in visit.text("#verdict")
    assert visit.check() == "passed" and not visit.all(".at-fault")
    assert visit.text("#total .count") == "1/59"
    visit.press("#next")
    visit.until(lambda: visit.text("h1") == "predict")
    assert not [name for name in host.requests if name.startswith("data-")]
    asked = visit.browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert asked and all(address.startswith(host.address[:22]) for address in asked)


def test_it_can_be_read_and_edited_before_python_has_loaded(visit, host):
    host.held_back.append("pyodide")
    visit.open("ch03.relu")
    assert "The rectified linear unit" in visit.text(".task")
    visit.write(RELU)
    visit.press("#check")
    visit.until(lambda: "Python is loading" in visit.text("#verdict"))
    host.released.set()
    assert visit.verdict() == "passed"


def test_the_keyboard_alone_is_enough(visit):
    def tab_to(selector):
        for _ in range(40):
            if visit.browser.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return
            visit.keys(Keys.TAB)
        pytest.fail(f"Tab never reaches {selector}")

    visit.open("ch03.relu")
    tab_to("#skip")
    visit.keys(Keys.ENTER)
    tab_to(".cm-content")
    visit.keys("return np.maximum(0, x)")  # the stub is selected, so this replaces it
    visit.keys(Keys.ENTER, holding=Keys.CONTROL)
    visit.until(lambda: visit.verdict() == "passed")
    visit.keys(Keys.ESCAPE)
    tab_to("#next")
    visit.keys(Keys.ENTER)
    visit.until(lambda: visit.text("h1:focus") == "identity_function")


def test_an_input_method_composes_in_peace_and_its_slips_are_named(visit):
    def compose(*steps):
        for text in steps[:-1]:
            where = {"selectionStart": len(text), "selectionEnd": len(text)}
            visit.browser.execute_cdp_cmd("Input.imeSetComposition", {"text": text, **where})
        visit.browser.execute_cdp_cmd("Input.insertText", {"text": steps[-1]})

    visit.open("ch03.relu")
    visit.write(RELU + "  # ")
    compose("k", "か", "かn", "かんすう", "関数")
    compose("ㅎ", "하", "함", "함")
    visit.reload()
    assert visit.code() == RELU + "  # 関数함"
    assert visit.verdict() == "passed"
    visit.write(RELU.replace("0, x", "0， x"))
    assert visit.check() == "failed"
    assert "，" in visit.text(".cause") and "，" in visit.text(".at-fault")


def test_each_language_on_a_phone_in_the_dark(visit):
    phone = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    visit.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    visit.open("ch03.softmax")
    visit.write(WHOLE_BATCH)
    background = "return getComputedStyle(document.body).backgroundColor"
    light = visit.browser.execute_script(background)
    visit.press("#open-menu")
    visit.press("#theme option[value=dark]")
    assert visit.browser.execute_script(background) != light
    for code, tag in (("ja", "ja"), ("zh", "zh-Hans"), ("ko", "ko"), ("en", "en")):
        visit.press(f"#language option[value={code}]")
        visit.one(f"html[lang={tag}]")
        assert visit.verdict() == "failed"
        assert visit.text("#check") == in_language(code, WORDS["check"])
        assert visit.text(".found strong") == in_language(code, HEADINGS["failed"][0])
        assert visit.text(".cause").isascii() == visit.text(".task > p").isascii() == (code == "en")
        assert visit.code() == WHOLE_BATCH
    every_page = """
        const done = arguments[0], tooWide = [];
        for (const link of document.querySelectorAll("nav a")) {
            link.click();
            await new Promise((resolve) => setTimeout(resolve, 10));
            if (document.documentElement.scrollWidth > 340) tooWide.push(link.hash);
        }
        done([document.querySelectorAll("nav a").length > 70, tooWide]);
    """
    assert visit.browser.execute_async_script(every_page) == [True, []]


def test_code_and_what_it_prints_stay_text(visit):
    markup = "<img src=x onerror=document.title=1><b>bold</b>"
    visit.open("ch03.relu")
    visit.write(f"def relu(x):\n    print({markup!r})\n    raise ValueError({markup!r})")
    assert visit.check() == "failed"
    assert visit.text("#verdict").count(markup) >= 2
    assert not visit.all("main img") and "bold" not in [tag.text for tag in visit.all("main b")]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True:\n        pass", "loop"),
        ("import itertools\n    return sum(itertools.count())", "One call seems never to return"),
        ("return np.lib.stride_tricks.as_strided(np.zeros(1), (1000,), (2**21,)).sum()", "Python crashed"),
    ],
    ids=["loop", "stuck in C", "crash"],
)
def test_code_that_hangs_or_crashes_costs_only_its_verdict(visit, body, words):
    visit.open("ch03.relu")
    visit.write(code := f"def relu(x):\n    {body}")
    visit.press("#check")
    visit.press("#hint")
    assert visit.text("#hints h2") == "Hint 1 of 3"  # the page goes on answering
    assert visit.verdict() == "failed"
    assert words in visit.text(".cause") and visit.code() == code
    visit.write(RELU)
    assert visit.check() == "passed"


NO_TIME_LIMIT = """
const parse = JSON.parse;
JSON.parse = (text) => parse(text, (key, value) => (key === "allow" ? undefined : value));
"""


def test_a_new_check_does_not_wait_for_code_that_hangs(visit):
    visit.open("ch03.relu")
    visit.browser.execute_script(NO_TIME_LIMIT)
    visit.write("def relu(x):\n    import itertools\n    return sum(itertools.count())")
    visit.press("#check")
    visit.until(lambda: "slow/ch03.relu" in visit.browser.execute_script("return JSON.stringify(localStorage)"))
    visit.write(RELU)
    assert visit.check() == "passed"


def test_a_line_at_fault_in_another_part_is_a_link_to_it(visit):
    visit.open()
    helper = "import numpy as np\n\n\ndef at_least_0(x):\n    return np.maximun(0, x)"
    visit.put({"ch03": helper, "ch03.relu": "def relu(x):\n    return at_least_0(x)"})
    visit.open("ch03.relu")
    assert visit.verdict() == "failed" and not visit.all(".at-fault")
    visit.press("a.line")
    visit.until(lambda: visit.text("h1") == "Introduction")
    visit.keys("  # here")
    assert visit.code(".task").endswith("np.maximun(0, x)  # here")


def test_what_needs_matplotlib_is_marked_and_not_counted(visit):
    visit.open("ch01.show_digit")
    assert "needs matplotlib" in visit.text(".side") and not visit.all(".cm-editor")
    assert visit.text("nav [open] summary").split() == ["1", "NumPy", "0/7"]


def test_a_first_visit_is_welcomed_and_a_click_or_a_backspace_spoils_no_stub(visit):
    visit.open()
    assert "Deep Learning from Scratch" in visit.text("#welcome")
    visit.press("#next")
    visit.until(lambda: visit.text("h1") == "squared_difference")
    visit.all(".side > .cm-editor .cm-line")[-1].click()
    visit.keys(Keys.BACKSPACE * 12, Keys.ENTER, "return (x - y) ** 2")
    assert visit.check() == "passed"
