"""A whole result as JSON data, words and all, to go from one of the user's own processes to another."""

from pathlib import Path
from typing import Any

from fishbook.authoring import Cause
from fishbook.basics import words
from fishbook.engine.catalog import Catalog
from fishbook.engine.results import CheckResult, Result


def pack_result(result: Result) -> dict[str, Any]:
    return vars(result) | {
        "item": result.item.id,
        "path": result.path and str(result.path),
        "checks": list(map(_pack_check, result.checks)),
        "notes": list(map(words.to_json, result.notes)),
    }


def unpack_result(data: dict[str, Any], catalog: Catalog) -> Result:
    unpacked: dict[str, Any] = {
        "item": catalog.item(data["item"]),
        "path": data["path"] and Path(data["path"]),
        "checks": list(map(_unpack_check, data["checks"])),
        "notes": list(map(words.from_json, data["notes"])),
    }
    return Result(**data | unpacked)


def _pack_check(check: CheckResult) -> list[Any]:
    cause = check.cause and [check.cause.name, check.cause.message, check.cause.place, *check.cause.details]
    lists: list[Any] = [[check.id, check.sentence, check.output], check.evidence, cause or []]
    return [list(map(words.to_json, values)) for values in lists]


def _unpack_check(data: list[Any]) -> CheckResult:
    (id, sentence, output), evidence, cause = (list(map(words.from_json, values)) for values in data)
    if not cause:
        return CheckResult(id, sentence, None, evidence, output)
    name, message, place, *details = cause
    return CheckResult(id, sentence, Cause(name, message, place, tuple(details)), evidence, output)
