"""nbgrader's feedback page and the formgrader in a real browser: whatever a student wrote stays text."""

import base64
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

from browser import chromium  # noqa: F401
from course_kit import Course, full_marks, own_jupyter

from fishbook.course.cells import role

CHAPTER = "ch03"
RAN = "window.ran=1"
SCRIPT, PICTURE = f"<script>{RAN}</script>", f"<img src=x onerror={RAN}>"
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="{RAN}"></svg>'
ORDINARY = "**strong** and `a < b`, $x < y$, H<sub>2</sub>O\n\n| left |\n| --- |\n| 1 |\n\n![dot](attachment:dot.svg)"
MARKDOWN = [
    f"{ORDINARY}\n\nfirst {SCRIPT}",
    f"# {PICTURE}",
    f"<div>\n`{PICTURE}`\n</div>",
    f"<iframe srcdoc='{SCRIPT}'></iframe><style>body {{ display: none }}</style><!--",
    f'[a](javascript:{RAN}) <a href="files/javascript:{RAN}">b</a> [c](mine.html)',
    f"[d][link]\n\n[link]: javascript:{RAN}",
    "![gone](attachment:gone.png) ![quote](attachment:quote.png)",
]
OUTPUTS = f"""from IPython.display import *
display(HTML({PICTURE!r}), Markdown({SCRIPT!r}), Javascript({RAN!r}), SVG({SVG!r}), HTML('<b>shown</b>'))
raise ValueError({SCRIPT!r})"""


def eventually(look):
    for _ in range(300):
        if found := look():
            return found
        time.sleep(0.15)
    raise TimeoutError


@contextmanager
def formgrader(course):
    settings = own_jupyter(course.folder) | {"JUPYTER_RUNTIME_DIR": str(course.folder / ".runtime")}
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, cwd=course.folder, env=os.environ | settings) as server:
        try:
            written = eventually(
                lambda: [path.read_text() for path in course.folder.glob(".runtime/jpserver-*-open.html")]
            )
            [about] = [
                json.loads(path.read_text()) for path in course.folder.glob(".runtime/jpserver-*.json") if written
            ]
            yield f"{about['url']}{{}}?token={about['token']}"
        finally:
            server.terminate()


def test_the_feedback_and_the_formgrader(tmp_path, browser):
    course = Course(tmp_path / "course", CHAPTER)
    source = course.notebook("source", CHAPTER).add("assert True", role=role("own", locked=True, points=1))
    course.path("source", CHAPTER).write_bytes(bytes(source))
    course.generate(CHAPTER)
    notebook = course.solved(CHAPTER).add(OUTPUTS, "ch03_setup").add(f"raw {PICTURE}", kind="raw")
    notebook.write("ch03_softmax", "def softmax(x):\n    return np.exp(x) / np.exp(x).sum()")
    notebook.write("ch03_relu", course.notebook("source", CHAPTER).text("ch03_relu"))  # a copy, which is flagged
    for text in MARKDOWN:
        notebook.add(text, kind="markdown").cells[-1]["attachments"] = {
            "dot.svg": {"image/svg+xml": base64.b64encode(SVG.encode()).decode()},
            "quote.png": {"image/png": f'x" onerror="{RAN}'},
        }
    course.submit("student01", CHAPTER, notebook)
    course.autograde()
    assert course.press("generate_feedback", CHAPTER)["success"]

    def texts(selector):
        return [element.text for element in browser.find_elements("css selector", selector)]

    def check_the_notebook():
        shown = texts("#notebook")[0]
        assert not browser.execute_script("return window.ran")
        assert not texts("#notebook :is(script, iframe, style, svg, [onerror], [href^=javascript], [href^=mine])")
        assert f"first {SCRIPT}" in shown and f"raw {PICTURE}" in shown and PICTURE in texts(".output_text")
        assert "strong" in texts("strong") and "a < b" in texts("code") and "$x < y$" in shown
        assert texts("th") == ["left"] and texts("sub") == ["2"] and "shown" in texts("b")
        assert browser.execute_script("return document.querySelector('img[alt=dot]').naturalWidth") == 9
        assert "FAILED ch03.softmax" in shown and not any(texts(".output_execute_result"))

    browser.get((course.folder / "feedback/student01/ch03/ch03.html").as_uri())
    check_the_notebook()
    names = [name.removesuffix("_check").replace("_", ".", 1) for name in full_marks(CHAPTER)]
    assert texts("#toc a") == [*names, "own"]
    phone = {"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    assert all(verdict.size["width"] > 300 for verdict in browser.find_elements("css selector", ".output_stdout"))
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    with course.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook(CHAPTER, CHAPTER, "student01").id
    # The formgrader's keys work only once MathJax has loaded, and this browser is offline.
    mathjax = "MathJax = {Hub: {Startup: {signal: {Interest() {}}}}}"
    browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": mathjax})
    with formgrader(course) as address:
        browser.get(address.format("login").partition("?")[0])  # it sets the cookie that every change needs
        browser.get(address.format("formgrader/manage_assignments"))
        assert "Manage Assignments" in browser.page_source and "CheckExercises" not in browser.page_source
        browser.get(address.format(f"formgrader/submissions/{submission}/"))
        check_the_notebook()
        assert course.flagged() and "Ctrl+Shift+F" in texts("#notebook")[0]
        control, shift = "\ue009", "\ue008"
        browser.find_element("css selector", "body").send_keys(control, shift, "f")
        eventually(lambda: not course.flagged())
