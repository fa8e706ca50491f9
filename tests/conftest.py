import gc
import os
import sysconfig

import pytest
from kit import CATALOG

from fishbook.workspace.folder import Workspace

# As if the environment were activated: nbgrader looks for `alembic` on the PATH.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
# The tests read English, whatever the system speaks, and so do the commands that they run.
os.environ["LANGUAGE"] = "en"
os.environ.pop("FISHBOOK_LANG", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of the many pytest runs would compile its plugins anew
# In those commands OpenBLAS keeps its threads, but they sleep when idle. By default they spin for a tenth of a second.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
os.environ["PIP_COMPILE"] = "0"  # a test's own environment imports little of what it installs


def pytest_collection_finish():
    gc.freeze()  # or each full collection of garbage would look through nbgrader, SciPy and every test
    gc.set_threshold(20_000)


@pytest.fixture
def workspace(tmp_path):
    """A fresh workspace of chapters 1-5, in a folder whose name has a space and Chinese characters."""
    folder = tmp_path / "深度 学习"
    Workspace(folder / "exercises").add(CATALOG.select("1-5"))
    return folder
