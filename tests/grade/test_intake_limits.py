"""Damaged, oversized and misplaced entries cost only themselves."""

import multiprocessing
import os
import random
import stat
import tracemalloc
import zipfile
from concurrent.futures import ProcessPoolExecutor

import pytest
from sent_in import CODE, KIT, class_flags, patched, paths, posix_only, read, work, zipped

from fishbook.basics.errors import FishbookError
from fishbook.submissions import read_roster, read_submission, roster, submission, zips


def test_paths_that_point_outside(archive):
    path = archive(["student01/a.py", "student01/../student02/b.py", "student02/a.py", "../c.py", "/d.py", "C:\\e.py"])
    assert paths(path) == {"student01": ["a.py"], "student02": ["a.py"]}
    assert work(path)["student01"].flags == ["Not read (its path points outside its folder): ../student02/b.py."]
    assert [flag.split()[0] for flag in class_flags(path)] == ["../c.py", "/d.py", "C:/e.py"]


def spoilt_zips():
    two = zipped([("good.py", CODE), ("bad.py", CODE * 99)])
    link, bzip = zipfile.ZipInfo("bad.py"), zipfile.ZipInfo("bad.py")
    link.external_attr, bzip.compress_type = (stat.S_IFLNK | 0o777) << 16, zipfile.ZIP_BZIP2
    nest = zipped(["deep.py"])
    for _ in range(3):
        nest = zipped({"n.zip": nest})
    return {
        "password": patched(two, 8, "<H", 1),
        "damaged inside": patched(two, 16, "<I", 0),
        "larger than 50 MB": patched(two, 24, "<I", 2**31),
        "a link": zipped(["good.py", (link, b"good.py")]),
        "Deflate": zipped(["good.py", (bzip, CODE)]),
        "not a zip": zipped(["good.py", ("bad.zip", two[:-30])]),
        "zips deep": zipped(["good.py", ("bad.zip", nest)]),
        "500 MB": patched(zipped(["good.py", ("bad.zip", two)]), 24, "<I", 2**31),
        "folders deep": zipped(["good.py", "d/" * 5000 + "bad.py"]),
    }


@pytest.mark.parametrize("cause", spoilt_zips())
def test_a_bad_entry_costs_only_itself(source, cause):
    sent = work(source({"student01.zip": spoilt_zips()[cause]}))["student01"]
    assert sent.files == {"student01.zip/good.py": CODE}
    assert [cause in flag for flag in sent.flags] == [True]


def test_a_bomb_that_lies_about_its_size_is_not_unpacked(archive):
    path = archive(
        patched(zipped(["student02/", "student01/a.py", ("student01/b.py", bytes(20_000_000))]), 24, "<I", 50_000)
    )
    tracemalloc.start()
    sent = work(path)["student01"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (list(sent.files), sent.flags) == (["a.py"], ["Not read (damaged inside the zip): b.py."])
    assert peak < 2_000_000


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_CODE", 99), ("MAX_CODE_FILES", 1), ("MAX_ENTRIES", 1), ("MAX_ZIPS", 0)]
)
def test_limits_for_one_student(source, monkeypatch, limit, value):
    monkeypatch.setattr(submission, limit, value)
    sent = work(source(["student01/z.py", ("student01/a.zip", zipped({"b.py": CODE * 9})), "student02/"]))["student01"]
    assert list(sent.files) == ["z.py"]
    assert "past the limit" in sent.flags[0]


@posix_only
def test_links_and_pipes_on_disk(folder):
    path = folder(["student01/a.py", "student02/a.py"])
    (path / "student01/b.py").symlink_to(path / "student02/a.py")
    (path / "student01/loop").symlink_to(path)
    (path / "student03").symlink_to(path / "student02")
    os.mkfifo(path / "student01/pipe.py")
    assert paths(path) == {"student01": ["a.py"], "student02": ["a.py"], "student03": []}
    assert work(path)["student01"].flags == [
        "Not read (a link, which is never followed): b.py, loop.",
        "Not read (not an ordinary file): pipe.py.",
    ]


def test_a_source_that_cannot_be_used(tmp_path, folder, archive, monkeypatch):
    def refused(cause, path, **options):
        with pytest.raises(FishbookError, match=cause):
            read_roster(path, **options)

    refused("does not exist", tmp_path / "absent")
    refused("holds nothing", folder(["__MACOSX/"]))
    refused("holds only marks.csv", folder(["marks.csv"]))
    refused("fishbook check", folder(KIT))
    refused("damaged, or not a zip", archive(zipped(["a.py"])[:-9]))
    refused("not an encoding", archive(["a.py"]), name_encoding="chinese windows")
    monkeypatch.setattr(roster, "MAX_STUDENTS", 1)
    refused("the limit is 1", archive(["a.py", "b.py"]))
    monkeypatch.setattr(zips, "MAX_CLASS_LISTING", 1000)
    refused("too many files", archive([f"student01/{n}.py" for n in range(50)]))


def test_a_source_that_goes_away_is_flagged(source, tmp_path):
    path = source(["student01/a.py"])
    [student] = read_roster(path).students
    path.rename(tmp_path / "elsewhere")
    assert read(student).flags[0].startswith("Not read (the system says:")


def test_random_damage_never_crashes_or_changes_a_file(folder):
    rng, whole = random.Random(0), zipped(["w/a.py", "w/学.py", ("b.zip", zipped(["c.py"]))])
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.randrange(256)
        sent = work(folder({"student01.zip": bytes(data)}))["student01"]
        assert set(sent.files.values()) <= {CODE}
        assert sent.files or sent.flags


def test_the_class_zip_is_listed_once(archive, monkeypatch):
    path = archive([f"student{n}/a.py" for n in range(20)])
    opened, real = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: opened.append(file) or real(file))
    assert len(work(path)) == 20
    assert len(opened) == 1


@pytest.mark.parametrize("start", ["spawn", pytest.param("fork", marks=posix_only)])
def test_workers_read_one_zip_at_once(archive, start):
    files = {f"student{n:03}/a.py": random.Random(n).randbytes(9000) for n in range(200)}
    students = read_roster(archive(files)).students
    with ProcessPoolExecutor(2, multiprocessing.get_context(start)) as pool:
        assert [sent.files["a.py"] for sent in pool.map(read_submission, students)] == list(files.values())
