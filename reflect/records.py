"""Read JSON that other programs wrote, in which any field may be absent or of another type."""

import json
from typing import Any

Record = dict[str, Any]


def parsed(value: object) -> Record:
    """An object that may have come as a string of JSON."""
    try:
        return record_at(json.loads(value) if isinstance(value, str) else value)
    except (ValueError, RecursionError):
        return {}


def text_at(value: object, *keys: str) -> str:
    """The string at a path of keys, else the empty one."""
    found = _at(value, keys)
    return found if isinstance(found, str) else ""


def record_at(value: object, *keys: str) -> Record:
    found = _at(value, keys)
    return found if isinstance(found, dict) else {}


def records_at(value: object, *keys: str) -> list[Record]:
    found = _at(value, keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def _at(value: object, keys: tuple[str, ...]) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
