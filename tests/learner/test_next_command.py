"""The command that the kit advises is one that the user's shell has."""

import os
import re
import sys

import pytest
from kit import fishbook
from shell import typed


def advice(workspace, path):
    return re.search(r"Next: \S+\s+\((.*)\)", fishbook("check", cwd=workspace, env=path).stdout)[1]


def test_with_nothing_on_the_path(workspace):
    path = {"PATH": str(workspace)}
    command = advice(workspace, path)
    assert command.endswith(" -m fishbook hint squared_difference")
    assert "Hint 1 of 3" in typed(command, workspace, path).stdout
    assert "-m fishbook hint --help" in fishbook("hint", "--wrong", cwd=workspace, env=path).stderr


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="needs a virtual environment")
def test_the_python_that_an_environment_was_made_from_is_not_taken_for_it(workspace):
    for name in ("python", "python3"):
        (workspace / name).symlink_to(os.path.realpath(sys.executable))
    path = {"PATH": str(workspace)}
    assert "Hint 1 of 3" in typed(advice(workspace, path), workspace, path).stdout
