"""A wheel and a git URL, installed outside the checkout."""

import os
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from kit import ROOT, run, solve


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_kit_makes_a_workspace_and_checks_it(tmp_path, origin):
    if origin == "wheel":
        run("-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path, check=True)
    what = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    venv.create(tmp_path / "env")
    folders = {key: Path(sysconfig.get_path(key, "venv", {"base": tmp_path / "env"})) for key in ("scripts", "purelib")}
    python = folders["scripts"] / ("python.exe" if os.name == "nt" else "python")
    run("-m", "pip", "--python", python, "install", "--no-deps", what, cwd=tmp_path, check=True)
    assert [path.name for path in folders["purelib"].iterdir() if path.suffix != ".dist-info"] == ["fishbook"]
    # The dependencies are borrowed, to save installing them again. The checkout's own .pth is not read this way.
    (folders["purelib"] / "dependencies.pth").write_text("\n".join(site.getsitepackages()))

    def installed(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert str(tmp_path) in installed(python, "-c", "from fishbook import paths; print(paths.DATASETS)").stdout
    assert installed(folders["scripts"] / "fishbook", "init", ".", "--chapters", "2-3").returncode == 0
    assert "0 passed, 0 failed, 13 to do" in installed(python, "-m", "pytest", "exercises").stdout
    solve(tmp_path, "2-3")
    assert installed(python, "-m", "pytest", "exercises").returncode == 0
