"""From folders and zips, as they really arrive, to students and their files."""

import io
import multiprocessing
import os
import random
import stat
import struct
import tracemalloc
import unicodedata
import zipfile
from concurrent.futures import ProcessPoolExecutor

import pytest

from fishbook.classroom.intake import read_roster, read_submission, roster, submission, zips
from fishbook.errors import FishbookError
from fishbook.folders import code_files

CODE = b"def relu(x): ...\n"
TIME, LATER = "2027-01-05-09-30-00", "2027-01-06-10-00-00"
KIT = [
    *["exercises/fishbook.toml", "exercises/ch03_network.py", "solutions/fishbook.toml", "solutions/ch03_network.py"],
    *["grader/fishbook/cli.py", "datasets/load.py", "tests/test_a.py", "benchmarks/b.py", "docs/a.md", "start.py"],
    *["pyproject.toml", "README.md", "LICENSE", "mine.py"],
]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or fork")


def entries(files):
    return files.items() if isinstance(files, dict) else [f if isinstance(f, tuple) else (f, CODE) for f in files]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in entries(files):
            info = name
            if isinstance(name, str):
                info = zipfile.ZipInfo()
                info.filename, info.compress_type = name, zipfile.ZIP_DEFLATED
            archive.writestr(info, data)
    return buffer.getvalue()


def legacy_zip(names, encoding):
    """A zip without the UTF-8 flag, which zipfile will not write: ASCII names of the same length, replaced."""
    raw = {str(n).ljust(len(name.encode(encoding)), "~"): name.encode(encoding) for n, name in enumerate(names)}
    data = zipped(list(raw))
    for placeholder, name in raw.items():
        data = data.replace(placeholder.encode(), name)
    return data


def patched(data, offset, layout, value):
    """Change a field of the last entry in a zip's list of contents."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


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


def work(path, **options):
    return {student.name: read_submission(student) for student in read_roster(path, **options).students}


def paths(path, **options):
    return {name: list(sent.files) for name, sent in work(path, **options).items()}


def test_one_folder_file_or_zip_each(source):
    path = source(
        [
            *["student01/week 3/ch03 (1).ipynb", "student01/week 3/common/util.PY", "学生一.py", "学生一.ipynb"],
            ("student02.zip", zipped([("ch03.py", b"\xff raw"), ("more.zip", zipped(["ch03.py"]))])),
            *["student03/", "student04.rar", "student05.py.txt", "marks.xlsx", ".DS_Store"],
        ]
    )
    assert paths(path) == {
        "student01": ["week 3/ch03 (1).ipynb", "week 3/common/util.PY"],
        "student02": ["student02.zip/ch03.py", "student02.zip/more.zip/ch03.py"],
        "student03": [],
        "student04": [],
        "student05": [],
        "学生一": ["学生一.ipynb", "学生一.py"],
    }
    sent = work(path)
    assert sent["student02"].files["student02.zip/ch03.py"] == b"\xff raw"
    assert sent["student01"].flags == []
    assert sent["student03"].flags == ["Nothing to grade: no .py file or notebook could be read."]
    assert sent["student04"].flags[0] == "Not graded (only .py, .ipynb and .zip files are read): student04.rar."
    assert read_roster(path).flags == ["marks.xlsx was given to no student (not a student's folder, zip or code)."]


@pytest.mark.parametrize("top", ["", "submitted/", "course/submitted/"])
def test_nbgrader(source, top):
    files = [f"{top}student0{n}/ch03/{name}" for n in (1, 2) for name in ("ch03.ipynb", "timestamp.txt")]
    path = source(files + (["course/nbgrader_config.py", "course/source/ch03/ch03.ipynb"] if "course" in top else []))
    assert read_roster(path).layout == "nbgrader"
    assert paths(path) == {"student01": ["ch03/ch03.ipynb"], "student02": ["ch03/ch03.ipynb"]}
    assert work(path)["student01"].flags == []


def test_canvas(download):
    path = download(
        [
            *["student01_11_901_ch03_network-1.py", "student01_11_902_ex_1_2_a.py", "学生一_13_text.html"],
            *["student01_LATE_12_903_ch03.py", "student01_LATE_12_904_ch03.py", "student01_LATE_12_905_ch03-1.py"],
            *["LATE_anon_aB3x9_906_ch03.ipynb", "notes.py"],
        ]
    )
    found = read_roster(path)
    assert paths(path) == {
        "anon_aB3x9": ["ch03.ipynb"],
        "student01 (11)": ["ch03_network.py", "ex_1_2_a.py"],
        "student01 (12)": ["ch03 (2).py", "ch03-1.py", "ch03.py"],
        "学生一": [],
    }
    assert [(s.lms_columns["ID"], s.late) for s in found.students] == [
        ("", True),
        ("11", False),
        ("12", True),
        ("13", False),
    ]
    assert list(found.students[1].lms_columns) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert (found.layout, found.flags) == ("Canvas", ["notes.py was given to no student (not named by Canvas)."])


def test_a_teachers_own_numbering_is_not_taken_for_canvas(folder):
    names = ["计科_2_20270001_学生一", "计科_2_20270002_学生二"]
    assert list(paths(folder([f"{name}.py" for name in names]))) == names


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_moodle(download, separator):
    path = download(
        [
            f"Student One_71_assignsubmission_file{separator}ch03_network.py",
            f"Student One_71_assignsubmission_onlinetext{separator}onlinetext.html",
            (f"学生 一_72_assignsubmission_file{separator}work.zip", zipped(["a/ch03.ipynb"])),
        ]
    )
    found = read_roster(path)
    assert paths(path) == {"Student One": ["ch03_network.py"], "学生 一": ["work.zip/a/ch03.ipynb"]}
    assert (found.layout, found.students[0].lms_columns["Identifier"]) == ("Moodle", "Participant 71")
    assert "onlinetext.html" in work(path)["Student One"].flags[0]


@pytest.mark.parametrize("word", ["attempt", "尝试"])
def test_blackboard(download, word):
    path = download(
        [
            (f"Week_3_s_01_{word}_{TIME}.txt", b"Name: Student One (s_01)\r\nAssignment: Week_3\r\n"),
            *[f"Week_3_s_01_{word}_{time}_ch03_network.py" for time in (TIME, LATER)],
            *[f"Week_3_s_02_{word}_{TIME}.txt", f"Week_3_s_03_{word}_{TIME}_ch03.py"],
        ]
    )
    assert paths(path) == {
        "s_01": [f"attempt {TIME}/ch03_network.py", f"attempt {LATER}/ch03_network.py"],
        "s_02": [],
        "s_03": ["ch03.py"],
    }
    assert read_roster(path).students[1].lms_columns == {"Username": "s_02"}
    assert [len(sent.flags) for sent in work(path).values()] == [0, 1, 0]


@pytest.mark.parametrize(
    ("files", "names", "doubt"),
    [
        (["all/student01/a.py", "all/student02/a.py"], ["student01", "student02"], False),
        (["student01/ch02_perceptron.py", "student01/ch03_network.py"], ["student01"], False),
        (["student01/ch02/ch02.ipynb", "student01/ch02/timestamp.txt", "student01/ch03/a.py"], ["student01"], False),
        ([f"student01/{name}" for name in KIT], ["student01"], True),
        (["all/student01/a.py", "all/student02/a.py", "all/ch03.ipynb"], ["all"], True),
    ],
)
def test_a_lone_folder_is_a_wrapper_or_a_student(source, files, names, doubt):
    found = read_roster(source(files))
    assert [student.name for student in found.students] == names
    assert bool(found.flags) == doubt


def test_loose_files_in_a_lone_folder(folder, archive):
    files = ["all/ch03_first.py", "all/ch03_second.py"]
    assert list(paths(archive(files))) == ["ch03_first", "ch03_second"]
    assert read_roster(folder(files)).flags == [
        "all was read as one student. If it holds the whole class, grade it directly."
    ]


def test_a_class_zip_among_the_students_is_flagged(folder):
    inner = zipped(["student01_11_901_ch03.py", "student02_12_902_ch03.py"])
    assert "whole class from Canvas" in work(folder([("week3.zip", inner), "week4/a.py"]))["week3"].flags[0]


def test_the_results_are_not_a_student(folder):
    path = folder(["student01/a.py", "student02/a.py", "out/week3/grades.csv"])
    assert list(paths(path, out=path / "out" / "week3")) == ["student01", "student02"]


@pytest.mark.parametrize(
    ("files", "kept"),
    [
        (KIT, ["exercises/ch03_network.py", "mine.py"]),
        (KIT[:4], ["exercises/ch03_network.py"]),
        ([*KIT[:2], "solutions/a.py", "tests/b.py"], ["exercises/ch03_network.py", "solutions/a.py", "tests/b.py"]),
        (["a.py", "._a.py", "__MACOSX/a.py", ".ipynb_checkpoints/a.ipynb", ".git/h.py", ".venv/b.py"], ["a.py"]),
        (["a.py", "my env/pyvenv.cfg", "my env/Scripts/b.py", "conda/conda-meta/history", "conda/c.py"], ["a.py"]),
        (["a.py", "pyvenv.cfg", "bin/activate_this.py"], ["a.py"]),
    ],
)
def test_what_came_along_is_left_out_as_by_check(folder, files, kept):
    path = folder([*(f"student01/{name}" for name in files), ("student02.zip", zipped(files))])
    on_disk, in_zip = work(path).values()
    assert list(on_disk.files) == [name.removeprefix("student02.zip/") for name in in_zip.files] == kept
    assert code_files(path / "student01") == [path / "student01" / name for name in kept]
    assert on_disk.flags == in_zip.flags == []
    assert 1 <= len(on_disk.remarks) <= 2


def test_sending_only_the_kits_solutions_is_explained(source):
    [flag] = work(source(["student01/solutions/fishbook.toml", "student01/solutions/a.py"]))["student01"].flags
    assert flag.endswith("Left out (the kit's own files): solutions.")


def test_slugs_are_safe_and_distinct(archive):
    names = ["Student", "student", "a:b", "a_b", "CON", "学生 一", "学" * 100, "学" * 101, "x\ty"]
    slugs = {student.name: student.slug for student in read_roster(archive([f"{n}/a.py" for n in names])).students}
    assert len({slug.casefold() for slug in slugs.values()}) == len(names)
    assert [slugs[name] for name in names[:6]] == ["Student", "student (2)", "a_b (2)", "a_b", "CON_", "学生 一"]
    assert all(len(f"{slug}.json".encode()) < 255 and slug.isprintable() for slug in slugs.values())


def test_decomposed_names_are_composed(source):
    assert paths(source([unicodedata.normalize("NFD", "がくせい/ベクトル.py")])) == {"がくせい": ["ベクトル.py"]}


@pytest.mark.parametrize("encoding", ["gbk", "cp932", "big5"])
def test_names_from_windows(archive, encoding):
    path = archive(legacy_zip(["甲/課題表.py", "乙/課題表.py"], encoding))  # In cp932, 表 ends in a backslash.
    assert paths(path, name_encoding=encoding) == {"甲": ["課題表.py"], "乙": ["課題表.py"]}
    assert [list(sent.files.values()) for sent in work(path).values()] == [[CODE], [CODE]]
    assert "--name-encoding" in read_roster(path).flags[0]


def test_unmarked_utf8_from_macos(archive):
    assert paths(archive(legacy_zip(["学生一/作业.py"], "utf-8"))) == {"学生一": ["作业.py"]}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_backslashes_and_repeated_names(archive):
    path = archive([("student01\\w\\a.py", b"1"), ("./student01/w//a.py", b"2"), *[("student02.py", b"3")] * 2])
    sent = work(path)
    assert sent["student01"].files == {"w/a.py": b"1", "w/a (2).py": b"2"}
    assert list(sent["student02"].files) == ["student02 (2).py", "student02.py"]


def test_paths_that_point_outside(archive):
    path = archive(["student01/a.py", "student01/../student02/b.py", "student02/a.py", "../c.py", "/d.py", "C:\\e.py"])
    assert paths(path) == {"student01": ["a.py"], "student02": ["a.py"]}
    assert work(path)["student01"].flags == ["Not read (its path points outside its folder): ../student02/b.py."]
    assert [flag.split()[0] for flag in read_roster(path).flags] == ["../c.py", "/d.py", "C:/e.py"]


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
    assert read_submission(student).flags[0].startswith("Not read (the system says:")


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
