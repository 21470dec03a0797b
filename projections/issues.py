"""The issues that were filed, in `filed_issues.json`, and the filings whose end is unknown."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.issues import Filing, IssueFiled, IssueImported, IssueIntended
from reflect.home import Home
from reflect.projections.journal import offset_time
from reflect.projections.ledger_files import ISSUES
from reflect.projections.projection import Projection
from reflect.records import Record


class Issues(Projection):
    name = "issues"
    scope = "state"
    follows = ("issue.*",)
    tables = ("filed_issues", "open_filings")
    schema = """
    CREATE TABLE filed_issues (identity TEXT PRIMARY KEY, record TEXT);
    CREATE TABLE open_filings (fingerprint TEXT PRIMARY KEY, title TEXT, repo TEXT, cwd TEXT);
    """

    def apply(self, event: Event, payload: Payload) -> None:
        if isinstance(payload, IssueIntended):
            self.insert("open_filings", **payload.model_dump())
        elif isinstance(payload, Filing):
            self.db.execute("DELETE FROM open_filings WHERE fingerprint = ?", [payload.fingerprint])
        if isinstance(payload, IssueImported):
            self._keep(payload.record)
        elif isinstance(payload, IssueFiled):
            self._keep(
                {
                    "fingerprint": payload.fingerprint,
                    "title": payload.title,
                    "gh_issue_number": payload.number,
                    "gh_url": payload.url,
                    "source_citation": "",
                    "filed_at": offset_time(event.at),
                    "status": "open",
                }
            )

    def _keep(self, record: Record) -> None:
        identity = json.dumps([record.get("fingerprint"), record.get("gh_url")])
        self.db.execute(
            """INSERT INTO filed_issues VALUES (?1, ?2)
               ON CONFLICT (identity) DO UPDATE SET record = ?2""",
            [identity, json.dumps(record)],
        )

    def files(self, home: Home) -> Mapping[Path, Callable[[], bytes]]:
        filled = self.db.execute("SELECT 1 FROM filed_issues LIMIT 1").fetchall()
        return {home.state / ISSUES: self._render} if filled else {}

    def _render(self) -> bytes:
        return f"{json.dumps(ledger(self.db), indent=2)}\n".encode()


def filed(db: sqlite3.Connection) -> list[Record]:
    rows = db.execute("SELECT record FROM filed_issues ORDER BY rowid")
    return [json.loads(record) for (record,) in rows]


def ledger(db: sqlite3.Connection) -> dict[str, Any]:
    return {"version": 1, "filed_issues": filed(db)}


def open_filings(db: sqlite3.Connection) -> list[IssueIntended]:
    rows = db.execute("SELECT fingerprint, title, repo, cwd FROM open_filings").fetchall()
    return [IssueIntended(fingerprint=f, title=t, repo=r, cwd=c) for f, t, r, c in rows]
