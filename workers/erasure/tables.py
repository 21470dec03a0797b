"""Erasing in SQLite tables that no event stands behind, such as those of reflect-kb 0.3."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from reflect.events.database import transaction
from reflect.redaction import redact_value
from reflect.workers.erasure import raw
from reflect.workers.erasure.spelling import Phrases

OURS = "reflect_*"

# Not those in which a virtual table keeps its data. `pragma_table_list` would need SQLite 3.37.
_COLUMNS = """
SELECT tables.name, columns.name
FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
WHERE tables.type = 'table' AND tables.name NOT GLOB 'sqlite_*' AND tables.name NOT GLOB ?
  AND NOT EXISTS (
    SELECT 1 FROM sqlite_master AS owner, json_each('["config", "content", "data", "docsize",
                                                      "idx", "segdir", "segments", "stat"]')
    WHERE owner.sql LIKE 'CREATE VIRTUAL%' AND tables.name = owner.name || '_' || value
  )
"""
_FULL_TEXT = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts_%'"


def holding(db: sqlite3.Connection, words: Phrases, *, but: str = "") -> list[str]:
    """The tables with a phrase in some cell. `but` is a glob of those to pass over."""
    return sorted({table for table, _ in _columns_holding(db, words, but)})


def scrub(db: sqlite3.Connection, words: Phrases, *, but: str = "") -> None:
    with transaction(db):
        for table, column in list(_columns_holding(db, words, but)):
            scrub_column(db, words, table, column)
        # A full-text index keeps the words of deleted rows until it is built again.
        for (table,) in db.execute(_FULL_TEXT).fetchall():
            with suppress(sqlite3.OperationalError):  # it has no content to build from
                db.execute(f"INSERT INTO {_quoted(table)} ({_quoted(table)}) VALUES ('rebuild')")


def scrub_column(db: sqlite3.Connection, words: Phrases, table: str, column: str) -> None:
    db.create_function("redacted", 1, partial(_redacted, words))
    change = f"{_quoted(column)} = redacted({_quoted(column)})"
    db.execute(f"UPDATE OR REPLACE {_quoted(table)} SET {change} WHERE {_differs(column)}")


def compact(db: sqlite3.Connection) -> None:
    """Deleted text stays in free pages and in the write-ahead log until both are rewritten."""
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def _columns_holding(db: sqlite3.Connection, words: Phrases, but: str) -> Iterator[tuple[str, str]]:
    db.create_function("redacted", 1, partial(_redacted, words))
    for table, column in db.execute(_COLUMNS, [but]).fetchall():
        if db.execute(
            f"SELECT 1 FROM {_quoted(table)} WHERE {_differs(column)} LIMIT 1"
        ).fetchall():
            yield table, column


def _redacted(words: Phrases, cell: Any) -> Any:
    if isinstance(cell, bytes):
        return raw.blanked(cell, words)
    if isinstance(cell, str):  # in a copy of our log, it may hold an encoded file
        return raw.blanked(words.redact(cell).encode(), words).decode()
    return redact_value(cell, words.redact)


def _differs(column: str) -> str:
    return f"redacted({_quoted(column)}) != {_quoted(column)}"


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))
