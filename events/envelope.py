"""An event before and after it is appended."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from reflect.clock import stamp


class Event(NamedTuple):
    position: int  # order in this log only
    id: str  # unique across machines
    type: str
    version: int
    at: str
    origin: str  # the machine, whose own series `origin_seq` counts
    origin_seq: int
    kb: str | None
    project: str | None
    session: str | None
    cause: str | None
    data: dict[str, Any]


class Draft(NamedTuple):
    """It has its id already, so appending it twice stores it once."""

    id: str
    type: str
    version: int
    at: str
    kb_path: str
    project: str | None
    session: str | None
    cause: str | None
    data: dict[str, Any]


def draft(
    type: str,
    data: dict[str, Any],
    *,
    at: datetime,
    kb: Path,
    version: int = 1,
    project: str | None = None,
    session: str | None = None,
    cause: str | None = None,
    id: str | None = None,
) -> Draft:
    id = id or os.urandom(16).hex()
    return Draft(id, type, version, stamp(at), str(kb), project, session or None, cause, data)
