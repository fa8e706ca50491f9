import pytest

from fishbook.engine import catalog
from fishbook.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    """A fresh workspace of chapters 1-5, in a folder whose name has a space and Chinese characters."""
    folder = tmp_path / "深度 学习"
    Workspace(folder / "exercises").add(catalog.chapters("1-5"))
    return folder
