"""Records as JSON data, and back. The data names no class: the receiver says which type it expects."""

import dataclasses
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

_field_types = cache(get_type_hints)


def to_plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return [to_plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, tuple | list | frozenset):
        return [to_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: to_plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, PurePath) else value


def from_plain(expected: Any, data: Any) -> Any:
    """Knows dataclasses, named tuples, `X | None`, paths, and tuples, lists, frozensets and dicts of all these."""
    if data is None or expected in (Any, str, int, float, bool):
        return data
    container, inner = get_origin(expected), get_args(expected)
    if container is UnionType:
        (present,) = set(inner) - {NoneType}
        return from_plain(present, data)
    if container is dict:
        return {key: from_plain(inner[1], item) for key, item in data.items()}
    if container is tuple and inner[-1] is not Ellipsis:
        return tuple(map(from_plain, inner, data))
    if container in (tuple, list, frozenset):
        return container(from_plain(inner[0], item) for item in data)
    if issubclass(expected, PurePath):
        return expected(data)
    return expected(*map(from_plain, _field_types(expected).values(), data))
