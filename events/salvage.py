"""Read what is left of a damaged log."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from reflect.events.envelope import Event
from reflect.events.log import Log

_GIVE_UP_AFTER = 200_000  # unreadable positions in a row, where the last one is unknown


def readable_events(log: Log) -> Iterator[Event]:
    """Every event that SQLite can still reach, stepping over the pages that it cannot."""
    position, failures, end = 0, 0, None
    with suppress(sqlite3.DatabaseError):
        end = log.head()
    while failures < _GIVE_UP_AFTER and (end is None or position < end):
        try:
            # Python reads a row ahead, so after a failure go singly until one is read.
            batch = list(log.read(after=position, limit=1 if failures else 500))
        except sqlite3.DatabaseError:
            position, failures = position + bool(failures), failures + 1
            continue
        if not batch:
            return
        yield from filter(_is_whole, batch)
        position, failures = max(batch[-1].position, position + 1), 0


def _is_whole(event: Event) -> bool:
    names = (event.id, event.type, event.at, event.origin)
    numbers = (event.version, event.origin_seq)
    typed = all(type(v) is str for v in names) and all(type(v) is int for v in numbers)
    return typed and "unreadable" not in event.data


def readable_rows(db: sqlite3.Connection, table: str) -> list[Any]:
    """The rows of a small table, up to any damage."""
    rows = []
    with suppress(sqlite3.DatabaseError):
        for row in db.execute(f'SELECT * FROM "{table}"'):
            rows.append(row)
    return rows
