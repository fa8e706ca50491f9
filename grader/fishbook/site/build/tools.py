"""The site's third-party parts. npm and pip fetch them once, each pinned by its checksum, into the user's cache."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fishbook.authoring import FishbookError, say
from fishbook.basics import paths

WEB = Path(__file__).parents[1] / "web"
NUMPY = "numpy==2.6.0 --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
FOR_PYODIDE = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary", ":all:"]
LINES_QUOTED = 12  # from the end of what a tool printed


def require_tools() -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        wording = "Building the site needs Node.js 20 or newer, with npm. Install it, then try again in a new terminal."
        raise FishbookError(say(wording))


def kept(name: str, key: bytes, fill: Callable[[Path], None]) -> Path:
    """A folder in the user's cache, which `fill` has filled for this `key`. It appears whole or not at all."""
    folder = paths.cache_folder() / "site" / f"{name}-{hashlib.sha256(key).hexdigest()[:16]}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, name)).mkdir()
            fill(draft)
            _rename(draft, folder)
    return folder


def _rename(draft: Path, folder: Path) -> None:
    """On Windows, a virus scanner holds new files for a moment. And another build may have been quicker."""
    for _ in range(20):
        with suppress(OSError):
            draft.rename(folder)
        if folder.is_dir():
            return
        time.sleep(0.5)
    draft.rename(folder)


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def node_modules() -> Path:
    def install(folder: Path) -> None:
        for name in ("package.json", "package-lock.json"):
            shutil.copy(WEB / name, folder)
        options = ["--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
        _fetch("npm", [shutil.which("npm") or "npm", "ci", *options], folder)

    return kept("npm", (WEB / "package-lock.json").read_bytes(), install) / "node_modules"


def numpy_wheel() -> Path:
    def download(folder: Path) -> None:
        if not find_spec("pip"):
            wording = "Building the site needs pip. To install it: {command}"
            raise FishbookError(say(wording, command=f"{sys.executable} -m ensurepip"))
        (folder / "pinned.txt").write_text(NUMPY)
        _fetch("pip", [sys.executable, "-m", "pip", "download", "--no-deps", *FOR_PYODIDE, "-r", "pinned.txt"], folder)

    return next(kept("numpy", NUMPY.encode(), download).glob("*.whl"))


def run_node(script: str, given: Any) -> Any:
    """One of the scripts in web/build/. Each reads JSON, and prints JSON."""
    command = [shutil.which("node") or "node", str(WEB / "build" / script), str(node_modules())]
    done = subprocess.run(command, input=json.dumps(given).encode(), capture_output=True)
    if done.returncode:
        wording = "Node.js could not build the site. It needs version 20 or newer. Its last words are below."
        raise ToolFailed(say(wording), done.stderr)
    return json.loads(done.stdout)


class ToolFailed(FishbookError):
    def __init__(self, sentence: Any, printed: bytes) -> None:
        lines = printed.decode(errors="replace").strip().splitlines()[-LINES_QUOTED:]
        super().__init__(sentence, "".join(f"\n  {line}" for line in lines))


def _fetch(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        wording = (
            "{tool} could not fetch the site's parts. The first build needs the internet, or a mirror that {tool} "
            "is set to use. Its last words are below."
        )
        raise ToolFailed(say(wording, tool=tool), done.stdout)
