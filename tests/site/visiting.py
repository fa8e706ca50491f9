"""Build a site with the real command, serve it as a plain host would, and use it in a real browser."""

import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

PATH = "/some/授業 1/"  # a site must work under any path
PATIENCE = 120  # seconds, on a busy machine


def build(folder, *options, **settings):
    if not shutil.which("npm"):
        pytest.skip("needs Node.js")
    command = [sys.executable, "-m", "fishbook", "site", str(folder), *map(str, options)]
    return subprocess.run(command, capture_output=True, text=True, **settings)


def built(folder, *options, **settings):
    done = build(folder, *options, **settings)
    assert done.returncode == 0, done.stderr
    return folder


class Handler(SimpleHTTPRequestHandler):
    """It knows only the oldest types of file, and compresses nothing."""

    def translate_path(self, path):
        return super().translate_path("/" + path.split("/", PATH.count("/"))[-1])

    def guess_type(self, path):
        return self.server.types.get(Path(path).suffix, "application/octet-stream")

    def send_head(self):
        if not self.server.is_online:
            self.close_connection = True
            return None
        self.server.requests.append(self.path.rpartition("/")[2])
        if any(part in self.path for part in self.server.held_back):
            self.server.released.wait()
        return super().send_head()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")  # so that only the site itself can make it work offline
        super().end_headers()

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        self.folder, self.address = Path(folder), f"http://127.0.0.1:{self.server_port}{PATH}"
        self.is_online, self.requests = True, []
        self.types = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
        self.held_back, self.released = [], threading.Event()

    def handle_error(self, *_):
        pass

    def bytes_sent(self, leaving_out=()):
        """Each file counts once, as it would with a host that lets a browser cache."""
        names = {name.partition("?")[0] for name in self.requests if not name.startswith(leaving_out)}
        return sum(path.stat().st_size for path in self.folder.rglob("*.*") if path.name in names)


@contextmanager
def hosted(folder):
    with Host(folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()


class Visit:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        browser.set_window_size(1280, 900)
        browser.set_script_timeout(PATIENCE)

    def open(self, place=""):
        self.browser.get(f"{self.address}#{place}")
        self.until(lambda: self.all("h1") and place in self.browser.current_url)
        if place:
            self.until(lambda: self.all(f'nav a[aria-current][data-id="{place}"]'))
        return self

    def reload(self):
        self.browser.refresh()
        self.until(lambda: self.all("h1"))

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def text(self, selector):
        return self.browser.execute_script("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def press(self, selector):
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", found := self.one(selector))
        found.click()

    def until(self, condition):
        return WebDriverWait(self.browser, PATIENCE, poll_frequency=0.05).until(lambda _: condition())

    def keys(self, *keys, holding=None):
        actions = ActionChains(self.browser)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()

    def write(self, code, editor=".side > .cm-editor"):
        """In place of all that the editor holds, as if pasted."""
        self.press(f"{editor} .cm-content")
        self.keys("a", holding=Keys.CONTROL)
        self.browser.execute_cdp_cmd("Input.insertText", {"text": code})

    def code(self, editor=".side > .cm-editor"):
        return "\n".join(line.get_attribute("textContent") for line in self.all(f"{editor} .cm-line"))

    def check(self):
        self.press("#check")
        return self.verdict()

    def verdict(self):
        """Its status, once it has come."""
        return self.one("#verdict[data-status]:not(:has([aria-busy]))").get_attribute("data-status")

    def put(self, texts):
        """Into the browser's storage, as an earlier visit would have left them. Reload to see them."""
        script = """
            const start = `fishbook 1 ${new URL(".", location.href).pathname} text/`;
            for (const [id, text] of Object.entries(arguments[0])) localStorage.setItem(start + id, text);
        """
        self.browser.execute_script(script, texts)

    def ask_worker(self, name, arguments, texts, language="en"):
        """One job, straight to a worker of the site's own, with no page between."""
        script = """
            const [job, done] = arguments, site = JSON.parse(document.getElementById("site").textContent);
            const hear = ({data}) => {
                if (data.isReady) window.ownWorker.postMessage(job);
                else if (!data.news) done(data.answer ?? JSON.stringify(data));
            };
            if (window.ownWorker) window.ownWorker.postMessage(job);
            else (window.ownWorker = new Worker(site.worker, {type: "module"})).postMessage(site.python);
            window.ownWorker.onmessage = hear;
        """
        job = {"name": name, "arguments": arguments, "language": language, "texts": texts, "lost": {}}
        return json.loads(self.browser.execute_async_script(script, json.dumps(job)))
