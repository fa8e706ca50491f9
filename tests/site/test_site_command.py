"""`fishbook site`: what it writes, what it refuses, and what never reaches a site."""

import gzip
import lzma
import os
import re
import socket
import subprocess
import sys
import urllib.request
from contextlib import suppress

import psutil
import pytest
from kit import ROOT, fishbook, solution
from visiting import Visit, built, hosted

from fishbook.site.build import archives

sys.path.append(str(ROOT / "tests/exams"))
from exam_pack import RIGHT_SPREAD, SECRET, write_pack

TITLE = "<b>期末</b> </script>"
ASSIGNMENT = f"""
title = "{TITLE}"
language = "ja"
packs = ["private"]
due = 2027-04-20T23:59:00+09:00

[points]
"ch03.predict" = 3
"soft.softsign" = 4
"wide.spread" = 2.5
"""


def unpacked(path):
    data = path.read_bytes()
    for unpack in (gzip.decompress, lzma.decompress):
        with suppress(OSError, lzma.LZMAError):
            return unpack(data)
    return data


def own_files(site):
    """All but Python, NumPy and the digits."""
    others = ("pyodide-", "numpy-", "data-")
    return {path.name: unpacked(path) for path in site.rglob("*.*") if not path.name.startswith(others)}


def test_it_says_what_to_install(tmp_path):
    done = fishbook("site", "out", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert done.returncode == 2 and "needs Node.js 20 or newer" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="sets the cache folder, and stands in for npm with a shell script")
def test_a_failed_download_is_named_and_is_not_kept(tmp_path):
    for tool in ("node", "npm"):
        (tmp_path / tool).write_text("#!/bin/sh\necho 'npm error code ENOTFOUND'\nexit 1\n")
        (tmp_path / tool).chmod(0o755)
    env = {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    done = fishbook("site", "out", "--chapters", "2", cwd=tmp_path, env=env)
    assert done.returncode == 2 and "npm could not fetch" in done.stderr and "ENOTFOUND" in done.stderr
    assert not (tmp_path / "out").exists() and not list((tmp_path / "cache/fishbook/site").iterdir())


@pytest.mark.parametrize("name", ["index.html", "answers.py", "files/answers.py"])
def test_a_folder_with_other_things_in_it_is_refused(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    done = fishbook("site", ".", cwd=tmp_path)
    assert done.returncode == 2 and "has other files in it" in done.stderr
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["mine"]


def test_what_tools_leave_in_the_kits_folders_is_not_sent(tmp_path, monkeypatch):
    for name in ("one.py", "one.py~", "one.py.bak", ".ruff_cache/12", ".ipynb_checkpoints/one-checkpoint.py"):
        (path := tmp_path / "solutions" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    monkeypatch.setattr(archives.paths, "ROOT", tmp_path)
    monkeypatch.setattr(archives, "COMPILED", ())
    monkeypatch.setattr(archives, "_compiled", dict)  # which needs Node.js
    assert [name for name in archives.kit_files() if "/solutions/" in name] == ["kit/fishbook/solutions/one.py"]


def test_no_built_file_and_no_package_host_is_committed():
    web = ROOT / "grader/fishbook/site/web"
    lock = (web / "package-lock.json").read_text()
    assert '"integrity"' in lock and '"resolved"' not in lock
    assert not [path for folder in ("src", "workers") for path in (web / folder).glob("*.js")]


@pytest.mark.lengthy
def test_a_site_names_no_path_of_this_computer_and_builds_the_same_twice(book_site, tmp_path):
    files = own_files(book_site)
    assert not [name for name, data in files.items() if bytes(ROOT) in data or os.fsencode(tmp_path.parent) in data]
    (tmp_path / "CNAME").write_text("kept")
    built(tmp_path, "--chapters", "2")
    assert own_files(built(tmp_path)) == files and (tmp_path / "CNAME").read_text() == "kept"


@pytest.mark.lengthy
def test_it_serves_to_this_computer_only_and_never_on_another_port(book_site, tmp_path):
    command = [sys.executable, "-m", "fishbook", "site", tmp_path / "site", "--chapters", "2", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found for line in server.stdout if (found := re.search(r"http://\S+:(\d+)/", line)))
            listening = [link.laddr.ip for link in psutil.Process(server.pid).net_connections()]
            page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address[0]).read()
            second = fishbook("site", "other", "--serve", "--port", address[1], cwd=tmp_path)
        finally:
            server.terminate()
    assert listening == [socket.gethostbyname("localhost")] and b"<title>fishbook</title>" in page
    assert second.returncode == 2 and f"Port {address[1]} cannot be used" in second.stderr


@pytest.mark.lengthy
@pytest.mark.parametrize("options", [("--assignment", "exam.toml"), ("--chapters", "soft,wide", "--lang", "ja")])
def test_a_private_pack_is_checked_there_without_its_answers(browser, tmp_path, options):
    private = write_pack(tmp_path / "private")
    (tmp_path / "exam.toml").write_text(ASSIGNMENT, encoding="utf-8")
    is_assigned = "--assignment" in options
    env = os.environ if is_assigned else os.environ | {"FISHBOOK_PACKS": str(private)}
    site = built(tmp_path / "site", *options, cwd=tmp_path, env=env)
    files = own_files(site)
    assert any(b"def softsign" in data for data in files.values())
    for secret in (SECRET, "np.max(x) - np.min(x)", "softsign(x) + x * slope", str(tmp_path)):
        assert not [name for name, data in files.items() if secret.encode() in data]

    with hosted(site) as host:
        visit = Visit(browser, host.address).open("wide.spread")
        assert "最大の要素から最小の要素を引いた値を返します。" in visit.text(".task")
        visit.write("def spread(x):\n    return np.max(x)")
        assert visit.check() == "failed"
        visit.write(RIGHT_SPREAD[RIGHT_SPREAD.index("def ") :])
        assert visit.check() == "passed"
        assert visit.text("#total .count") == "1/3"
        if is_assigned:
            assert "2.5" in visit.text(".found header")
            assert visit.text("#menu .title") == TITLE and "2027-04-20 23:59" in visit.text("#menu")
            visit.open("ch03.predict").write(solution("ch03.predict"))  # its sigmoid and softmax are given
            assert visit.check() == "passed"
