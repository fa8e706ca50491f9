"""The files for an LMS: no row with an id that may be someone else's, and the LMS's own worksheet filled in."""

import pytest
from grade_runs import FULL, ONE_GATE, RIGHT, grade, rows, table, with_xor, write
from sent_in import TIME

WRONG = with_xor("return None")
ALL, LESS = f"{FULL}", f"{FULL - ONE_GATE}"


def with_worksheet(source, text, status=0):
    write(source.parent, {"sheet.csv": text})
    return grade(source, source.parent / "out", "--worksheet", source.parent / "sheet.csv", status=status)


def canvas_ids(out):
    return {line[0]: line[1] for line in table(out / "import-canvas.csv")[2:]}


def test_numbers_in_canvas_names(archive, tmp_path):
    sent = ["studentone_201_9000_a.py", "学生二_20270002_204_9001_a.py", "studentthree_205_9002_20270003_a.py"]
    sent += ["学生四_20270004_LATE_206_9003_a.py", "before_207_9004_a.py", "after_207_9005_a.py"]
    sent += ["either_9006_9007_9008_a.py"]
    printed = grade(archive(dict.fromkeys(sent, RIGHT)), tmp_path / "out")
    expected = {"studentone": "201", "学生二_20270002": "204", "studentthree": "205", "学生四_20270004": "206"}
    assert canvas_ids(tmp_path / "out") == expected
    assert [name for name, row in rows(tmp_path / "out").items() if "same id" in row["flags"]] == ["after", "before"]
    assert "no sure id for either_9006," in printed


def test_canvas_groups_get_their_ids_from_the_gradebook(archive, tmp_path):
    sent = ["group_1_204_9001_a.py", "group_2_205_9002_a.py", "group_3_206_9003_a.py", "group_3_206_9004_b.py"]
    source, out = archive(dict.fromkeys(sent, RIGHT)), tmp_path / "out"
    assert "3 students from Canvas" in grade(source, out)
    assert canvas_ids(out) == {"group_3": "206"}
    export = "Student,ID,Section\n    Points Possible,,\n" + "".join(f"S{n},{n},A\n" for n in (2, 204, 205, 206))
    assert "Not found in the worksheet: group_2." in with_worksheet(source, export)
    assert canvas_ids(out) == {"group_1": "204", "group_3": "206"}


@pytest.mark.parametrize("first", ["Group 1", "第1组"])
def test_moodle_groups(archive, tmp_path, first):
    source = archive({f"{first}_3_assignsubmission_file/a.py": RIGHT, "Owls_4_assignsubmission_file/a.py": WRONG})
    printed = grade(source, tmp_path / "out")
    assert "Import " not in printed and "Add --worksheet" in printed
    assert not list(tmp_path.glob("out/import-*"))
    assert [row["lms_id"] for row in rows(tmp_path / "out").values()] == ["", ""]

    sheet = "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified (grade)\n"
    for number, group in ((3, "Owls"), (4, first), (5, first), (6, "Larks")):
        sheet += f"Participant {number},Student {number},Submitted,{group},,8.00,Yes,-\n"
    with_worksheet(source, sheet)
    filled = {line[0]: line[4] for line in table(tmp_path / "out/import-moodle.csv")[1:]}
    assert filled == {"Participant 3": LESS, "Participant 4": ALL, "Participant 5": ALL}


def test_a_moodle_site_in_japanese(archive, tmp_path):
    sent = {"学生 一_71_assignsubmission_file/a.py": RIGHT, "Owls_72_assignsubmission_file/a.py": RIGHT}
    source, out = archive(sent), tmp_path / "out"
    header = ["識別子", "氏名", "ステータス", "評点", "最大評点", "評点を変更できます", "最終更新日時 (評定)"]
    first = ["参加者71", "学生 一", "提出済み", "100.00", "100.00", "Yes", "2027年 01月 5日 09:30"]
    second = ["参加者72", "学生 二", "提出済み", "100.00", "100.00", "Yes", "-"]
    sheet = "\ufeff" + "".join(",".join([*line, "コメント"]) + "\r\n" for line in (header, first, second))
    assert "not a CSV file in UTF-8" in with_worksheet(source, sheet.encode("utf-16"), status=2)
    assert "none of these students" in with_worksheet(source, sheet.replace("71", "81"), status=2)
    assert "lacks the columns" in with_worksheet(source, "Week 3\n" + sheet, status=2)
    printed = with_worksheet(source, sheet)
    assert "Allow updating records" in printed and "The maximum is 100 in Moodle, and 8 here." in printed
    assert "Not found in the worksheet: Owls." in printed
    assert table(out / "import-moodle.csv") == [header, [*first[:3], ALL, *first[4:]]]

    grade(archive({"学生 二_72_assignsubmission_file/a.py": WRONG}), out)  # the folder has kept the worksheet
    assert [line[::3] for line in table(out / "import-moodle.csv")[2:]] == [["参加者72", LESS, "-"]]


def test_blackboard_gets_its_columns_whole_heading(archive, tmp_path):
    source = archive({f"Gates_s01_attempt_{TIME}_a.py": RIGHT, f"Gates_s02_attempt_{TIME}_a.py": WRONG})
    heading = "Gates [总分: 8 分数] |4711"
    sheet = f'"姓","名","用户名","{heading}"\n"学生","一","s01",""\n"学生","二","s02","5"\n"学生","三","s03","7"\n'
    assert "2 columns of grades" in with_worksheet(source, sheet.replace("姓", "Quiz |4710"), status=2)
    with_worksheet(source, sheet)
    assert table(tmp_path / "out/import-blackboard.csv") == [["用户名", heading], ["s01", ALL], ["s02", LESS]]
