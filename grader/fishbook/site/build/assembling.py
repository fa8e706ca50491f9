"""Put the site's files together. All but two have their contents' hash in their names, so none is ever stale."""

import hashlib
import html
import json
import lzma
import re
from pathlib import Path
from typing import Any

from fishbook.basics import language, paths
from fishbook.site import layout
from fishbook.site.build import archives, credits, tools
from fishbook.site.build.archives import gzipped, tar
from fishbook.site.build.handout import Handout

FOLDER = "files"
PAGE = "index.html"
SERVICE_WORKER = "offline.js"
DATA = paths.ROOT / "datasets"
# The book's formulas need only these. The others are fetched if a formula asks for them.
USUAL_FONTS = re.compile(r"KaTeX_(Main-Regular|Math-Italic|Size\d)")


class Files:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}  # by their paths in the site
        self.on_demand: set[str] = set()  # the others are kept for offline use at the first visit

    def add(self, name: str, data: bytes, on_demand: bool = False) -> str:
        """Return its address. Binary files end in .bin, which every host serves, and serves unchanged."""
        stem, _, suffix = name.rpartition(".")
        address = f"{FOLDER}/{stem}-{hashlib.sha256(data).hexdigest()[:12]}.{suffix}"
        self.contents[address] = data
        if on_demand:
            self.on_demand.add(address)
        return address


def site_files(handout: Handout, code: str | None) -> dict[str, bytes]:
    """`code` is the language of a first visit. With None, the browser's is taken."""
    files, bundles = Files(), tools.run_node("bundle.mjs", {})
    _typeset(handout.pages)
    site = {
        "language": code,
        "languages": language.NAMES,
        "pages": {code: files.add(f"page-{code}.bin", gzipped(_json(page))) for code, page in handout.pages.items()},
        "worker": files.add("worker.js", bundles["worker.js"].encode()),
        "credits": files.add("credits.txt", credits.text(), on_demand=True),
        "python": _python(handout, files),
    }
    gaps = {
        "{{style}}": files.add("style.css", _with_fonts(bundles["style.css"], files).encode()),
        "{{script}}": files.add("page.js", bundles["page.js"].encode()),
        "{{site}}": json.dumps(site),
        "{{unstarted}}": html.escape("\n\n".join(page["words"]["unstarted"] for page in handout.pages.values())),
    }
    template = (tools.WEB / PAGE).read_text("utf-8")
    gaps["{{version}}"] = hashlib.sha256(repr((template, gaps)).encode()).hexdigest()[:12]
    page = re.sub("|".join(map(re.escape, gaps)), lambda gap: gaps[gap[0]], template)
    offline = {
        "version": gaps["{{version}}"],
        "atOnce": sorted(files.contents.keys() - files.on_demand),
        "onDemand": sorted(files.on_demand),
    }
    service_worker = f"const SITE = {json.dumps(offline)};\n{bundles['offline.js']}"
    return files.contents | {SERVICE_WORKER: service_worker.encode(), PAGE: page.encode()}


def _python(handout: Handout, files: Files) -> dict[str, Any]:
    pyodide = tools.node_modules() / "pyodide"
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    when_opened = {}
    words = {str(layout.language_file(code).relative_to("/")): _json(its) for code, its in handout.for_python.items()}
    data = {layout.KIT / "fishbook" / DATA.name / p.name: p for p in DATA.iterdir() if p.suffix in (".gz", ".npz")}
    data |= {layout.CACHE / name: paths.cache_folder() / name for name in handout.cached}
    for place, path in sorted(data.items()):
        when_opened[str(place)] = files.add("data.bin", gzipped(path.read_bytes()), on_demand=True)
    return {
        "loader": files.add("pyodide-loader.js", (pyodide / "pyodide.mjs").read_bytes()),
        "glue": files.add("pyodide-glue.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
        "wasm": files.add("pyodide-wasm.bin", gzipped((pyodide / "pyodide.asm.wasm").read_bytes())),
        "library": files.add("pyodide-library.bin", (pyodide / "python_stdlib.zip").read_bytes()),
        "lock": {"info": lock["info"], "packages": {}},
        "numpy": files.add("numpy.bin", gzipped(tar(archives.numpy_files()))),
        "archives": [
            files.add("kit.bin", lzma.compress(tar(archives.kit_files()))),
            files.add("exercises.bin", lzma.compress(tar(handout.files | words))),
        ],
        "path": str(layout.KIT),
        "whenOpened": when_opened,
    }


def _typeset(pages: dict[str, Any]) -> None:
    """Each formula gains its HTML. KaTeX escapes whatever a pack's author wrote."""
    items = [item for page in pages.values() for chapter in page["chapters"] for item in chapter["items"]]
    formulas = [block for item in items for block in item["about"] if block["kind"] == "formula"]
    for block, typeset in zip(formulas, tools.run_node("formulas.mjs", [f["latex"] for f in formulas]), strict=True):
        block["html"] = typeset


def _with_fonts(css: str, files: Files) -> str:
    """Of each font's three formats, every browser that runs Pyodide takes the first."""

    def source(found: re.Match[str]) -> str:
        font = tools.node_modules() / "katex/dist/fonts" / f"{found[1]}.woff2"
        address = files.add(font.name, font.read_bytes(), on_demand=not USUAL_FONTS.match(font.name))
        return f"src:url({Path(address).name})"

    return re.sub(r"src:url\(fonts/([\w-]+)\.woff2\)[^;}]*", source, css)


def _json(data: Any) -> bytes:
    return json.dumps(data, ensure_ascii=False).encode()
