"""What `fishbook.notebook.check` says where there is no answer, or no notebook."""

import pytest
from kit import run

IN_A_SHELL = """
from IPython import InteractiveShell
for cell in ["import fishbook.notebook", "fishbook.notebook.check('relu')"]:
    InteractiveShell.instance().run_cell(cell, store_history=True)
"""


def test_the_notebook_goes_by_no_file_name(tmp_path):
    pytest.importorskip("IPython")
    said = run("-c", IN_A_SHELL, cwd=tmp_path, env={"IPYTHONDIR": str(tmp_path)}).stdout
    assert "MISSING ch03.relu" in said and "This notebook has no relu." in said and ".ipynb" not in said


def test_outside_a_notebook_it_names_a_command_that_the_shell_has(tmp_path):
    done = run("-c", "from fishbook.notebook import check; check('relu')", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert done.stderr.strip().endswith(" -m fishbook check FILE")
