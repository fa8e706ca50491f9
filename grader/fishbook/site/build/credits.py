"""Whose work the site holds, with each licence."""

import json
import zipfile
from collections.abc import Iterator

from fishbook.basics import paths
from fishbook.site.build import tools

OPENING = """\
This site was made with fishbook, an unofficial companion to Deep Learning from Scratch by Koki Saitoh.
fishbook is under the MIT licence.

Python runs here through Pyodide {version}, which is under the Mozilla Public License 2.0, and is unchanged. Its source
is at github.com/pyodide/pyodide. It holds CPython, which is under the Python Software Foundation License.
"""
NOT_IN_THE_SITE = ("@esbuild", "@types", "commander", "esbuild", "ws")  # they only help to build it


def text() -> bytes:
    version = json.loads((tools.WEB / "package.json").read_bytes())["dependencies"]["pyodide"]
    sections = [OPENING.format(version=version), *(f"======== {name}\n\n{text}" for name, text in _licences())]
    return "\n\n".join(sections).encode("utf-8-sig")  # a host may name no encoding


def _licences() -> Iterator[tuple[str, str]]:
    yield "MNIST", (paths.ROOT / "datasets" / "README.md").read_text("utf-8")
    with zipfile.ZipFile(tools.numpy_wheel()) as wheel:
        for name in wheel.namelist():
            if "/licenses/" in name and not name.endswith("/"):
                yield f"NumPy: {name.partition('/licenses/')[2]}", wheel.read(name).decode(errors="replace")
    modules = tools.node_modules()
    for licence in sorted([*modules.glob("*/LICENSE*"), *modules.glob("@*/*/LICENSE*")]):
        if not (name := licence.parent.relative_to(modules).as_posix()).startswith(NOT_IN_THE_SITE):
            yield name, licence.read_text("utf-8")
