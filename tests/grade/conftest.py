"""A class as a folder, as a zip, or as both in turn; and a copy of the kit."""

import shutil

import pytest
from kit import ROOT
from sent_in import entries, zipped


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, data in entries(files):
            path = tmp_path / "class" / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(data)
        return tmp_path / "class"

    return make


@pytest.fixture
def archive(tmp_path):
    def make(files):
        (tmp_path / "class.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
        return tmp_path / "class.zip"

    return make


@pytest.fixture(params=["folder", "archive"])
def source(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["", "download/", "outer/download/"])
def download(request, source):
    """An LMS's zip: as it comes or unzipped, bare or wrapped."""
    return lambda files: source([(request.param + name, data) for name, data in entries(files)] + ["__MACOSX/._x"])


@pytest.fixture
def kit(tmp_path):
    """A copy of the kit that a test may change. This is the environment that makes the command use it."""
    for part in ("grader", "solutions", "datasets"):
        shutil.copytree(ROOT / part, tmp_path / "kit" / part)
    return {"PYTHONPATH": str(tmp_path / "kit/grader")}
