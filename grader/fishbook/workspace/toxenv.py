"""Let tox run a workspace on other Pythons, with the very kit that made the workspace.

No index has the kit, and the wheel or URL that it came from may be gone. So the workspace's tox.ini runs this module,
which packs the installed kit into a wheel and installs that in tox's environment.
"""

import re
import shlex
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from fishbook.basics import invocation, paths

TOX_INI = """\
# tox -- exercises  checks your work on each of these Pythons that you have.
# If you move fishbook or go to another computer, delete this file and run `fishbook init` here.

[tox]
min_version = 4.20
env_list = py311, py312, py313, py314
skip_missing_interpreters = true

[testenv]
skip_install = true
allowlist_externals = *
set_env = {variable}={python}
commands_pre = {program} -P -m fishbook.workspace.toxenv "{{env_python}}"
commands = pytest {{posargs:exercises}}
"""
OTHER_CONFIGS = {"tox.toml": b"", "pyproject.toml": b"[tool.tox", "setup.cfg": b"[tox:tox]"}
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def tox_ini() -> str:
    python = Path(sys.executable).as_posix()
    return TOX_INI.format(program=_escaped(shlex.quote(python)), variable=invocation.PYTHON, python=_escaped(python))


def has_other_config(folder: Path) -> bool:
    """A tox.ini would take the place of these."""
    return any((folder / n).is_file() and mark in (folder / n).read_bytes() for n, mark in OTHER_CONFIGS.items())


def _escaped(text: str) -> str:
    return re.sub(r"[#{}\[\]]", r"\\\g<0>", text)


def pack(folder: Path) -> Path:
    kit = distribution("fishbook")
    name = f"fishbook-{kit.version}"
    parts = {
        "fishbook": paths.PACKAGE,
        "fishbook/solutions": paths.ROOT / "solutions",
        "fishbook/datasets": paths.ROOT / "datasets",
    }
    files = {
        f"{place}/{path.relative_to(part).as_posix()}": path
        for place, part in parts.items()
        for path in part.rglob("*")
        if path.is_file() and path.suffix != ".pyc" and "node_modules" not in path.relative_to(part).parts
    }
    wheel = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", strict_timestamps=False) as archive:
        for place, path in files.items():
            archive.write(path, place)
        for about in ("METADATA", "entry_points.txt"):
            archive.writestr(f"{name}.dist-info/{about}", kit.read_text(about) or "")
        archive.writestr(f"{name}.dist-info/WHEEL", WHEEL)
        listed = [*archive.namelist(), f"{name}.dist-info/RECORD"]
        archive.writestr(listed[-1], "".join(f"{place},,\n" for place in listed))
    return wheel


def install(python: str) -> int:
    pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    with tempfile.TemporaryDirectory() as folder:
        wheel = str(pack(Path(folder)))
        # pip would keep the last run's kit, which may be older under the same version number.
        subprocess.run([*pip, "uninstall", "--yes", "fishbook"], capture_output=True)
        return subprocess.call([*pip, "install", wheel])


if __name__ == "__main__":
    sys.exit(install(sys.argv[1]))
