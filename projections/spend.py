"""Calls and dollars by UTC day, for the daily cap."""

import sqlite3
from typing import NamedTuple

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.model_calls import ModelAnswered, ModelCalled, ModelFailed
from reflect.projections.projection import Projection


class Spent(NamedTuple):
    calls: int = 0
    usd: float = 0.0


class Spend(Projection):
    name = "spend"
    scope = "state"
    follows = ("model.*",)
    tables = ("spend",)
    schema = "CREATE TABLE spend (day TEXT PRIMARY KEY, calls INTEGER, usd REAL);"

    def apply(self, event: Event, payload: Payload) -> None:
        day = event.at[:10]
        calls, usd = spent_on(self.db, day)
        if isinstance(payload, ModelCalled):
            self.insert("spend", day=day, calls=calls + 1, usd=usd)
        elif isinstance(payload, ModelAnswered | ModelFailed):
            self.insert("spend", day=day, calls=calls, usd=usd + payload.usage.cost_usd)


def spent_on(db: sqlite3.Connection, day: str) -> Spent:
    return Spent(*db.execute("SELECT calls, usd FROM spend WHERE day = ?", [day]).fetchone() or ())
