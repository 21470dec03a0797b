"""Hermes keeps every session in one database. `.../state.db#SESSION` names one as a transcript.

Its offsets are message ids.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reflect.harnesses.databases import rows_of
from reflect.records import Record

DATABASE = "state.db"
_BLOCKS = "\0json:"  # marks content that is a list of blocks


def split(path: Path) -> tuple[Path, str] | None:
    """The database and the session that a path names, or None for an ordinary file."""
    folder, found, session = str(path).rpartition(f"{DATABASE}#")
    return (Path(folder + DATABASE), session) if found else None


def sessions(database: Path, session: str | None = None) -> Iterator[tuple[Path, int, float]]:
    """Each session that a person held: its path, and the id and time of its last message."""
    query = f"""
        SELECT session_id, max(messages.id) AS last, max(timestamp) AS at
        FROM messages JOIN sessions ON sessions.id = session_id
        WHERE source NOT IN ('subagent', 'cron') {"" if session is None else "AND session_id = ?"}
        GROUP BY session_id
    """
    for row in rows_of(database, query, *([] if session is None else [session])):
        yield Path(f"{database}#{row['session_id']}"), row["last"], row["at"]


def read_records(database: Path, session: str, offset: int = 0) -> Iterator[tuple[Record, int]]:
    about = next(rows_of(database, "SELECT * FROM sessions WHERE id = ?", session), {})
    # Compaction stores the messages that it keeps a second time.
    query = """
        SELECT min(id) AS first, session_id, role, content, tool_calls, timestamp FROM messages
        WHERE session_id = ? GROUP BY timestamp, role, content, tool_calls
        HAVING first > ? ORDER BY first
    """
    for row in rows_of(database, query, session, offset):
        with suppress(ValueError, TypeError):
            if str(row["content"]).startswith(_BLOCKS):
                row["content"] = json.loads(row["content"].removeprefix(_BLOCKS))
            row["tool_calls"] = json.loads(row["tool_calls"])
        yield row | {"cwd": about.get("cwd")}, row["first"]
