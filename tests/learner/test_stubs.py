"""The stubs give nothing away and are all to do; the solutions all pass."""

import ast
import textwrap

import pytest
from kit import CATALOG, fishbook, run, solve

from fishbook.basics import paths
from fishbook.workspace import stubs
from fishbook.workspace.folder import Workspace

every_chapter = pytest.mark.parametrize("chapter", CATALOG.chapters, ids=lambda chapter: chapter.id)


@every_chapter
def test_no_answer_leaks(chapter):
    stub, solution = stubs.stub_text(chapter, CATALOG.chapters), chapter.solution_text
    answers = [textwrap.dedent(match[0]).split("\n")[1:-2] for match in stubs.ANSWER.finditer(solution)]
    stub_lines = {line.strip() for line in stub.split("\n")}
    assert answers and "###" not in stub
    assert [
        line for answer in answers for line in answer if len(line.strip()) > 12 and line.strip() in stub_lines
    ] == []
    definitions = {node.name: node for node in ast.parse(stub).body if hasattr(node, "name")}
    for exercise in chapter.exercises:
        functions = [node for node in ast.walk(definitions[exercise.name]) if isinstance(node, ast.FunctionDef)]
        assert {tuple(type(line) for line in function.body) for function in functions} == {(ast.Expr, ast.Raise)}


@every_chapter
def test_a_stub_is_plain_ascii_so_that_any_editor_can_save_it(chapter):
    assert stubs.stub_text(chapter, CATALOG.chapters).isascii()


def test_every_stub_is_to_do(tmp_path):
    Workspace(tmp_path).add(CATALOG.chapters)
    assert {result.status for result in Workspace(tmp_path).work().results()} == {"todo"}


@every_chapter
def test_every_solution_passes_with_no_remark_but_on_further_inputs(chapter):
    work = Workspace(paths.ROOT / "solutions").work()
    for exercise in chapter.items:
        result = work.result(exercise)
        assert (result.status, result.points) == ("passed", exercise.points), result
    for exercise in chapter.exercises:  # a solution shows only its idea, so it may lack what the oracle adds
        assert set(work.result(exercise).notes) <= {note.message for note in exercise.notes}


@pytest.mark.parametrize("chapters", ["1-5", "5", "3,5"])
def test_a_chapter_file_runs_by_itself_from_any_folder(tmp_path, chapters):
    fishbook("init", "我的 work", "--chapters", chapters, cwd=tmp_path)
    path = tmp_path / "我的 work" / "exercises" / "ch05_backprop.py"
    path.write_text(path.read_text().replace("    pass\n", "    print(numerical_gradient.__name__)\n"))
    assert run(path, cwd=tmp_path).stdout == "numerical_gradient\n"


def test_a_solution_copied_over_its_stub_runs_by_itself_too(workspace):
    solve(workspace, "4")
    assert run("exercises/ch05_backprop.py", cwd=workspace).returncode == 0


def test_init_adds_chapters_and_never_overwrites(tmp_path):
    fishbook("init", "w", "--chapters", "2", cwd=tmp_path)
    mine = tmp_path / "w" / "exercises" / "ch02_perceptron.py"
    assert sorted(path.name for path in mine.parent.iterdir()) == ["ch02_perceptron.py", "fishbook.toml"]
    mine.write_bytes(b"# mine\r\n")
    assert fishbook("init", cwd=mine.parent).returncode == 0
    assert mine.read_bytes() == b"# mine\r\n"
    assert Workspace(mine.parent).chapters == CATALOG.chapters


@pytest.mark.parametrize("chapters", ["0", "3-99", "5-2", "two", ""])
def test_init_refuses_chapters_that_do_not_exist(tmp_path, chapters):
    done = fishbook("init", "w", "--chapters", chapters, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "is not a choice of chapters" in done.stderr
