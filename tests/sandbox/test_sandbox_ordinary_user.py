"""When the tests run as root, run the guards' tests again as an ordinary user."""

import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from sandbox_entry import launch

from fishbook.basics.errors import FishbookError

pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux")
NOBODY = 65534
CHECKOUT = Path(__file__).parents[2]


def reachable(folder, copy, ignore=()):
    """The folder itself if every user can reach it, or else a copy."""
    if all(path.stat().st_mode & stat.S_IXOTH for path in (folder, *folder.parents)):
        return folder
    function = os.link if folder.stat().st_dev == copy.parent.stat().st_dev else shutil.copy
    return shutil.copytree(folder, copy, symlinks=True, copy_function=function, ignore=shutil.ignore_patterns(*ignore))


def test_the_guards_hold_for_an_ordinary_user():
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        os.chown(home, NOBODY, NOBODY)
        python = reachable(Path(sys.base_prefix), home / "python", ["site-packages", "test", "include", "*.opt-?.pyc"])
        packages = reachable(Path(sysconfig.get_path("purelib")), home / "site-packages")
        checkout = reachable(CHECKOUT, home / "checkout", [".*"])
        run = subprocess.run(
            [
                python / "bin" / f"python{sysconfig.get_python_version()}",
                *("-m", "pytest", "-q", "-p", "no:cacheprovider", "--noconftest", f"--basetemp={home / 'tmp'}"),
                checkout / "tests/sandbox/test_sandbox_guards.py",
            ],
            env={
                "HOME": name,
                "PATH": os.defpath,
                "LD_LIBRARY_PATH": str(python / "lib"),
                "PYTHONPATH": f"{checkout / 'grader'}:{packages}",
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            },
            cwd=home,
            user=NOBODY,
            group=NOBODY,
            extra_groups=[],
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "skipped" not in run.stdout


def test_packages_that_only_roots_privileges_can_read_are_an_error(tmp_path):
    packages = tmp_path / "site-packages"
    packages.mkdir(mode=0o700)
    os.chown(packages, NOBODY, NOBODY)
    with launch("", [packages]) as launcher, pytest.raises(FishbookError, match="Grade as the user who owns it"):
        launcher.start()
