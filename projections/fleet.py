"""How often each fleet entry has been imported, in `fleet-ledger.json`."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.fleet import FleetEntryImported, FleetEntrySeen
from reflect.home import Home
from reflect.projections.journal import offset_time
from reflect.projections.ledger_files import FLEET
from reflect.projections.projection import Projection


class Tally(NamedTuple):
    doc_id: str
    times: int
    first_seen: str
    last_seen: str


class Fleet(Projection):
    name = "fleet"
    scope = "state"
    follows = ("fleet.*",)
    tables = ("fleet",)
    schema = """
    CREATE TABLE fleet (
        hash TEXT PRIMARY KEY, doc_id TEXT, times INTEGER, first_seen TEXT, last_seen TEXT
    );
    """

    def apply(self, event: Event, payload: Payload) -> None:
        if isinstance(payload, FleetEntrySeen):
            at = offset_time(event.at)
            total, row = "times + ?3", [payload.hash, payload.doc_id, payload.times, at, at]
        elif isinstance(payload, FleetEntryImported):
            seen = (payload.first_seen, payload.last_seen)
            total, row = "max(times, ?3)", [payload.hash, payload.doc_id, payload.count, *seen]
        else:
            return
        self.db.execute(
            f"""INSERT INTO fleet VALUES (?1, ?2, ?3, ?4, ?5)
                ON CONFLICT (hash) DO UPDATE
                SET times = {total}, last_seen = max(last_seen, ?5)""",
            row,
        )

    def files(self, home: Home) -> Mapping[Path, Callable[[], bytes]]:
        filled = self.db.execute("SELECT 1 FROM fleet LIMIT 1").fetchall()
        return {home.state / FLEET: self._render} if filled else {}

    def _render(self) -> bytes:
        keys = ("doc_id", "count", "first_seen", "last_seen")
        entries = {
            hash: dict(zip(keys, row, strict=True)) for hash, row in tallies(self.db).items()
        }
        return json.dumps({"version": 1, "entries": entries}, indent=2).encode()


def tallies(db: sqlite3.Connection) -> dict[str, Tally]:
    """By content hash."""
    return {row[0]: Tally(*row[1:]) for row in db.execute("SELECT * FROM fleet ORDER BY rowid")}
