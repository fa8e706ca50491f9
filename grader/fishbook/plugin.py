"""The pytest plugin's door. Every pytest run on the machine loads it, so it does nothing outside a workspace."""

import os
import sys
from collections.abc import Generator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

import pytest

from fishbook.paths import MARKER


def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser, args: list[str]) -> None:
    # Another project may have a --full of its own, so ours exists only near a workspace.
    here = early_config.invocation_params.dir
    targets = [here, *(here / argument.partition("::")[0] for argument in args if not argument.startswith("-"))]
    if any(_is_workspace(near) for target in targets for near in (target, target.parent, target / "exercises")):
        parser.getgroup("fishbook").addoption("--full", action="store_true", help="train for as long as the book does")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    targets = [config.invocation_params.dir / argument.partition("::")[0] for argument in config.args]
    only_exercises = targets and all(_is_workspace(target) or _is_workspace(target.parent) for target in targets)
    if only_exercises and config.option.verbose <= 0 and not config.option.collectonly:
        config.option.verbose = -2  # no banner and no closing line: the kit's report is all there is


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    if file_path.match("ch[0-9][0-9]_*.py") and _is_workspace(file_path.parent):
        if PlainImports not in sys.meta_path:
            sys.meta_path.insert(0, PlainImports)
        from fishbook.pytest_items import collectors_for

        return collectors_for(file_path, parent, collectors)
    return collectors


class PlainImports:
    """pytest would compile all of a plugin's package anew, to rewrite its asserts. The learner would wait for that."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("fishbook.") else None


def _is_workspace(folder: Path) -> bool:
    return os.path.isfile(folder / MARKER)  # unlike Path.is_file, it takes any text, such as a long -k expression
