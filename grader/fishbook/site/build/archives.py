"""The Python that a browser downloads: the kit and NumPy, each cut down to what runs there."""

import ast
import gzip
import io
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from fishbook.basics import paths
from fishbook.site import layout
from fishbook.site.build import tools

KIT = PurePosixPath(layout.KIT.name, "fishbook")
# What runs in a browser. The rest of the kit is left out.
SENT = (
    *("__init__.py", "mine.py", "packs.py", "solutions/"),
    *("authoring/", "basics/", "book/", "demos/", "engine/", "report/", "site/", "submissions/", "workspace/"),
)
NOT_SENT = ("site/build/", "site/web/", "book/translations/", "engine/export/", "engine/proofs/")
NOT_READ = ("survivors.toml", "usual_answers.toml", "usual_steps.json")
# A first verdict would wait for these to be compiled. Compiled files are twice as large, so the others go as text.
COMPILED = ("authoring/", "basics/", "engine/")
SELDOM_RUN = ("engine/project/", "engine/training/")


def kit_files() -> dict[str, bytes]:
    solutions = {f"solutions/{name}": data for name, data in _files_in(paths.ROOT / "solutions").items()}
    files = {
        name: data
        for name, data in (_files_in(paths.PACKAGE) | solutions).items()
        if name.startswith(SENT) and not name.startswith(NOT_SENT) and not name.endswith(NOT_READ)
    }
    hot = [name for name in files if name.startswith(COMPILED) and not name.startswith(SELDOM_RUN)]
    files |= _compiled({name: files.pop(name) for name in hot if name.endswith(".py")})
    return {str(KIT / name): data for name, data in files.items()}


def _compiled(sources: dict[str, bytes]) -> dict[str, bytes]:
    """Each x.py becomes x.pyc, which Python imports in its place."""

    def compile_them(folder: Path) -> None:
        tools.write_all(folder, {name: _lean(source) for name, source in sources.items()})
        tools.run_node("compile.mjs", {"folder": str(folder), "as": str(layout.KIT / "fishbook")})

    folder = tools.kept("kit", repr(sorted(sources.items())).encode() + bytes(tools.node_modules()), compile_them)
    return {f"{name}c": (folder / f"{name}c").read_bytes() for name in sources}


def _lean(source: bytes) -> bytes:
    """Without its docstrings, and its functions' annotations. They are a fifth of a compiled file."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body[0] = ast.Pass()
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree).encode()


def numpy_files() -> dict[str, bytes]:
    with zipfile.ZipFile(tools.numpy_wheel()) as wheel:
        names = [name for name in wheel.namelist() if _runs(PurePosixPath(name))]
        return {f"{layout.KIT.name}/{name}": wheel.read(name) for name in names}


def tar(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, so an unchanged part is not downloaded again."""
    with io.BytesIO() as buffer:
        with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT, encoding="utf-8") as archive:
            for name in sorted(files, key=lambda name: (PurePosixPath(name).suffix, name)):  # alike ones pack best
                entry = tarfile.TarInfo(name)
                entry.size = len(files[name])
                archive.addfile(entry, io.BytesIO(files[name]))
        return buffer.getvalue()


def gzipped(data: bytes) -> bytes:
    """Many hosts compress nothing by themselves."""
    return gzip.compress(data, compresslevel=6, mtime=0)


def _runs(name: PurePosixPath) -> bool:
    """Two thirds of NumPy's wheel are its tests, its types and what compiles against it."""
    return name.parts[0] == "numpy" and name.suffix in (".py", ".so") and {"tests", "f2py"}.isdisjoint(name.parts)


def _files_in(folder: Path) -> dict[str, bytes]:
    """Not what editors and linters leave there, which may name this computer's folders."""
    found = {}
    for path in folder.glob("[!.]*"):
        if path.is_file() and path.suffix in (".py", ".toml", ".json"):
            found[path.name] = path.read_bytes()
        elif path.is_dir() and path.name not in ("__pycache__", "node_modules", "datasets"):
            found |= {f"{path.name}/{name}": data for name, data in _files_in(path).items()}
    return found
