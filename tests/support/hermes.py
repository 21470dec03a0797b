"""Hermes's history database, with the columns that reflect reads."""

import json
import sqlite3
import time
from contextlib import closing

SCHEMA = """
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source TEXT, cwd TEXT);
CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, api_content TEXT,
    tool_calls TEXT, timestamp REAL
);
"""


def write_session(user, session, messages, source="cli", cwd=None):
    """Add messages, each typed text or as Hermes's hooks give it. Returns the transcript's path."""
    database = user.folder / ".hermes" / "state.db"
    database.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(database)) as db, db:
        db.executescript(SCHEMA)
        db.execute("INSERT OR IGNORE INTO sessions VALUES (?, ?, ?)", [session, source, cwd])
        for message in messages:
            given = {"role": "user", "content": message} if isinstance(message, str) else message
            texts = [given.get(key) for key in ("role", "content", "api_content")]
            calls = json.dumps(given["tool_calls"]) if "tool_calls" in given else None
            row = [session, *texts, calls, given.get("timestamp", time.time())]
            db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
    return database.with_name(f"state.db#{session}")
