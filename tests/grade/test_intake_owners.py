"""Whose late work is: nobody is invented, doubled, or replaced without a word."""

from grade_runs import FULL, ONE_GATE, RIGHT, grade, points, table, with_xor, write
from sent_in import LATER, TIME, zipped

WRONG, LESS = with_xor("return None"), FULL - ONE_GATE


def send(tmp_path, name, content, *options):
    """Grade a file, or a zip of several, into `out`."""
    write(tmp_path, {name: content if isinstance(content, str) else zipped(content)})
    return grade(tmp_path / name, tmp_path / "out", *options)


def from_blackboard(username, code):
    head = f"HW_1_{username}_attempt_{TIME}"
    return {f"{head}_ch02.py": code, f"{head}.txt": f"Name: A Student ({username})\nAssignment: HW_1\n"}


def usernames(out):
    return {name: float(earned) for name, earned in table(out / "import-blackboard.csv")[1:]}


def test_blackboards_title_is_remembered_for_files_without_a_receipt(tmp_path):
    send(tmp_path, "class.zip", from_blackboard("wu", WRONG))
    send(tmp_path, f"HW_1_j_wu_attempt_{LATER}_ch02.py", RIGHT)
    send(tmp_path, "late.zip", {f"HW_1_a_{name}_attempt_{LATER}_ch02.py": RIGHT for name in ("wu", "li")})
    assert usernames(tmp_path / "out") == {"wu": LESS, "j_wu": FULL, "a_wu": FULL, "a_li": FULL}


def test_a_blackboard_name_with_two_readings_waits_for_a_receipt(tmp_path):
    out, late = tmp_path / "out", f"HW_1_j_wu_attempt_{LATER}_ch02.py"
    send(tmp_path, f"Gates_wu_attempt_{TIME}_ch02.py", WRONG)
    assert "No receipt says where the assignment's title ends" in send(tmp_path, late, RIGHT)
    assert (points(out), usernames(out)) == ({"HW_1_j_wu": FULL, "wu": LESS}, {"wu": LESS})

    write(tmp_path, {"sheet.csv": "Last,First,Username,Gates |47\nA,B,wu,\nC,D,j_wu,\n"})
    assert "Not found in the worksheet: HW_1_j_wu." in send(tmp_path, late, RIGHT, "--worksheet", "sheet.csv")
    send(tmp_path, "late.zip", from_blackboard("j_wu", RIGHT))
    assert points(out) == usernames(out) == {"j_wu": FULL, "wu": LESS}


def test_a_moodle_namesake_resubmits_where_names_may_be_groups(tmp_path):
    owners = ["Twin_71", "Twin_75", "Team One_73"]
    send(tmp_path, "class.zip", {f"{owner}_assignsubmission_file_/ch02.py": WRONG for owner in owners})
    send(tmp_path, "late.zip", {f"{owner}_assignsubmission_file_/ch02.py": RIGHT for owner in ("Twin_75", "Owls_73")})
    assert points(tmp_path / "out") == {"Owls": FULL, "Twin (71)": LESS, "Twin (75)": FULL}
