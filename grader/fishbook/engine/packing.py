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
    cause = check.cause
    lines = cause and [cause.name, words.to_json(cause.message), cause.place and words.to_json(cause.place)]
    details = [words.to_json(detail) for detail in cause.details] if cause else []
    return [check.id, words.to_json(check.sentence), lines, details, check.evidence, check.output]


def _unpack_check(data: list[Any]) -> CheckResult:
    id, sentence, lines, details, evidence, output = data
    cause = None
    if lines:
        name, message, place = map(words.from_json, lines)
        cause = Cause(name, message, place, tuple(map(words.from_json, details)))
    return CheckResult(id, words.from_json(sentence), cause, evidence, output)
