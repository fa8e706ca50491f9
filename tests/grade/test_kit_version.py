"""The kit's digest is kept between runs, and must still follow the files."""

import shutil

from fishbook.basics import paths
from fishbook.engine import Catalog
from fishbook.grade.kit_version import KEPT, kit_version


def test_it_goes_by_the_contents_whatever_the_cache_holds(tmp_path, monkeypatch):
    monkeypatch.setattr("fishbook.authoring.cache.cache_folder", lambda: tmp_path / "cache")
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/checks.py").write_text("one")

    def version(folder="kit"):
        monkeypatch.setattr(paths, "PACKAGE", tmp_path / folder)
        return kit_version(Catalog([]), [])

    first = version()
    assert version() == first
    kept = tmp_path / "cache" / KEPT
    kept.write_bytes(kept.read_bytes()[:40])
    assert version() == first
    shutil.copytree(tmp_path / "kit", tmp_path / "moved")
    assert version("moved") == first
    (tmp_path / "kit/checks.py").write_text("other")
    assert version() != first
