"""Telling a change that the log already holds, such as our own, from one that needs a scan."""

import json
from collections.abc import Collection
from pathlib import Path

from reflect.files import digest
from reflect.notes.layout import MOST_BYTES
from reflect.projections.catalog import Catalog

_HASHES = """SELECT path, hash FROM note_files
             WHERE path IN (SELECT value FROM json_each(?)) ORDER BY key"""


def are_recorded(kb: Path, notes: Catalog, paths: Collection[str]) -> bool:
    """Whether each of these paths holds what the log has there, be that nothing."""
    if not paths:
        return True
    logged = dict(notes.db.execute(_HASHES, [json.dumps(list(paths))]))
    try:
        return all(_holds(kb / path, logged.get(path)) for path in paths)
    except OSError:
        return False


def _holds(path: Path, hash: str | None) -> bool:
    if not path.is_file():
        return hash is None
    return path.stat().st_size <= MOST_BYTES and digest(path.read_bytes()) == hash
