"""Who is in the class, in each layout."""

import pytest
from sent_in import KIT, LATER, TIME, class_flags, paths, work, zipped

from fishbook.submissions import read_roster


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
    assert class_flags(path) == ["marks.xlsx was given to no student (not a student's folder, zip or code)."]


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
    assert found.layout == "Canvas"
    assert found.flags == ["notes.py was given to no student (not named by Canvas)."]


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
    assert "onlinetext.html" in work(path)["Student One"].remarks[0]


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
    assert class_flags(folder(files)) == [
        "all was read as one student. If it holds the whole class, grade it directly."
    ]


def test_a_zip_of_one_student_is_not_silently_a_class(archive):
    [flag] = class_flags(archive(["student01/gates.py", "student01/layers.ipynb"]))
    assert flag.startswith("Each file in student01 was read as one student.")
    assert class_flags(archive(["submitted/student01.py", "submitted/student02.py"])) == []


def test_a_class_zip_among_the_students_is_flagged(folder):
    inner = zipped(["student01_11_901_ch03.py", "student02_12_902_ch03.py"])
    assert "whole class from Canvas" in work(folder([("week3.zip", inner), "week4/a.py"]))["week3"].classes[0]


def test_the_results_are_not_a_student(folder):
    path = folder(["student01/a.py", "student02/a.py", "out/week3/grades.csv"])
    assert list(paths(path, out=path / "out" / "week3")) == ["student01", "student02"]
