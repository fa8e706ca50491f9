"""A whole result as JSON data, to go from one of the user's own processes to another."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fishbook.engine import catalog
from fishbook.engine.exercise import Place
from fishbook.engine.results import CheckResult, Result


def pack(result: Result) -> dict[str, Any]:
    checks = [vars(check) | {"exception": None} for check in result.checks]
    return vars(result) | {"exercise": result.exercise.id, "path": result.path and str(result.path), "checks": checks}


def unpack(data: dict[str, Any]) -> Result:
    exercise, path = catalog.by_id(data["exercise"]), data["path"] and Path(data["path"])
    checks = [CheckResult(**check | {"place": check["place"] and Place(*check["place"])}) for check in data["checks"]]
    return replace(Result(**data), exercise=exercise, path=path, checks=checks)
