"""Calls and dollars by UTC day, for the daily cap, and what is known of the quota."""

import json
import sqlite3
from typing import Any, NamedTuple

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.ledgers import CostImported
from reflect.events.types.model_calls import (
    ModelAnswered,
    ModelCalled,
    ModelFailed,
    ModelOutcome,
    QuotaObserved,
)
from reflect.projections.journal import OWN_MARK, number
from reflect.projections.projection import Projection
from reflect.records import text_at


class Spent(NamedTuple):
    calls: int = 0
    usd: float = 0.0


class Observation(NamedTuple):
    window: str
    at: str
    snapshot: dict[str, Any]


class Spend(Projection):
    name = "spend"
    version = 4
    scope = "state"
    follows = ("model.*", "quota.observed", "cost.imported")
    tables = ("spend", "quota")
    schema = """
    CREATE TABLE spend (call TEXT PRIMARY KEY, day TEXT, model TEXT, counted INTEGER, usd REAL);
    CREATE INDEX spend_day ON spend (day);
    CREATE TABLE quota (writer TEXT, name TEXT, at TEXT, snapshot TEXT, PRIMARY KEY (writer, name));
    """

    def apply(self, event: Event, payload: Payload) -> None:
        if isinstance(payload, ModelCalled):
            call = {"call": event.id, "day": event.at[:10], "model": payload.model}
            self.insert("spend", **call, counted=True, usd=payload.estimate_usd)
        elif isinstance(payload, ModelOutcome):
            counted = payload.counted if isinstance(payload, ModelFailed) else True
            update = "UPDATE spend SET counted = ?, usd = ? WHERE call = ?"
            self.db.execute(update, [counted, payload.usage.cost_usd, payload.call])
        elif isinstance(payload, CostImported) and OWN_MARK in (line := payload.record):
            # Our own ledger, read back after the log was lost: that must not lift the cap.
            call = {"call": event.id, "day": text_at(line, "day"), "model": text_at(line, "model")}
            self.insert(
                "spend", **call, counted=number(line, "entries"), usd=number(line, "cost_usd")
            )
        elif isinstance(payload, QuotaObserved):
            row = {"writer": payload.writer, "name": payload.window, "at": event.at}
            self.insert("quota", **row, snapshot=json.dumps(payload.snapshot))
        if isinstance(payload, ModelAnswered):  # whatever refused the last call has passed
            lifted = "DELETE FROM quota WHERE writer = ? AND name = 'default'"
            self.db.execute(lifted, [payload.writer])


def spent_on(db: sqlite3.Connection, day: str) -> Spent:
    query = "SELECT total(counted), total(usd) FROM spend WHERE day = ?"
    [(calls, usd)] = db.execute(query, [day])
    return Spent(int(calls), round(usd, 6))


def dearest_on(db: sqlite3.Connection, day: str, model: str) -> float:
    [(usd,)] = db.execute("SELECT max(usd) FROM spend WHERE day = ? AND model = ?", [day, model])
    return float(usd or 0)


def observations(db: sqlite3.Connection, writer: str) -> list[Observation]:
    rows = db.execute("SELECT name, at, snapshot FROM quota WHERE writer = ? ORDER BY 1", [writer])
    return [Observation(window, at, json.loads(snapshot)) for window, at, snapshot in rows]
