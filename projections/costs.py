"""One line for each model call and each outcome of the drain, in `drain-cost.jsonl`."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.drain import DrainDeferred, DrainFailed, DrainFinished
from reflect.events.types.ledgers import CostBackfilled, CostImported
from reflect.events.types.model_calls import (
    ModelCall,
    ModelCalled,
    ModelFailed,
    ModelOutcome,
    Usage,
)
from reflect.home import Home
from reflect.projections import journal
from reflect.projections.journal import OWN_MARK, Journal, Lines
from reflect.projections.ledger_files import COSTS
from reflect.records import Record

_WRITER_CLASSES = {
    "prose": "prose",
    "no_output": "idle",
    "too_long": "poisoned",
    "invalid_output": "malformed",
}


class Costs(Journal):
    """A call of the drain is held back until its run ends, as the line names that outcome."""

    name = "costs"
    scope = "state"
    follows = ("model.*", "drain.*", "cost.*")
    tables = ("costs", "open_calls", "backfilled_costs")
    schema = f"""{journal.schema_for("costs")}
    CREATE TABLE open_calls (call TEXT PRIMARY KEY, run TEXT, record TEXT);
    CREATE TABLE backfilled_costs (record TEXT);
    """

    def apply(self, event: Event, payload: Payload) -> None:
        match payload:
            case CostImported():
                self.add(payload.record)
            case CostBackfilled():
                self.insert("backfilled_costs", record=json.dumps(payload.record))
            case ModelCalled():
                guess = Usage(cost_usd=payload.estimate_usd, estimated=True)
                self._hold(event.id, event, _of_call(event, payload, "unfinished", guess))
            case ModelOutcome():
                self.db.execute("DELETE FROM open_calls WHERE call = ?", [payload.call])
                if payload.purpose == "drain" and event.cause:
                    self._hold(payload.call or event.id, event, _of_outcome(event, payload))
                else:
                    self.add(_of_outcome(event, payload))
            case DrainFinished() | DrainFailed():
                self._end_run(event, payload)
            case DrainDeferred(reason="quota"):
                self.add(_line(event, "", "quota_deferred", Usage()))

    def _hold(self, call: str, event: Event, record: Record) -> None:
        self.insert("open_calls", call=call, run=event.cause, record=json.dumps(record))

    def _end_run(self, event: Event, end: DrainFinished | DrainFailed) -> None:
        query = "SELECT record FROM open_calls WHERE run = ? ORDER BY rowid"
        held = [json.loads(record) for (record,) in self.db.execute(query, [event.cause])]
        self.db.execute("DELETE FROM open_calls WHERE run = ?", [event.cause])
        *earlier, last = held or [_line(event, end.transcript, "", Usage())]
        for record in (*earlier, last | {"outcome": end.outcome}):
            self.add(record)

    def files(self, home: Home) -> Mapping[Path, Callable[[], bytes]]:
        return {home.state / COSTS: Lines(self.db, "costs")} if self.end() else {}


def _line(event: Event, transcript: str, outcome: str, usage: Usage) -> Record:
    return {
        "ts": f"{event.at[:19]}Z",
        "day": event.at[:10],
        "entries": 0,
        "transcript": transcript,
        "outcome": outcome,
        "model": "",
        "tokens": usage.tokens,
        **usage.model_dump(),
        "writer_class": "",
        "purpose": "drain",
        OWN_MARK: event.id,
    }


def _of_call(event: Event, call: ModelCall, outcome: str, usage: Usage) -> Record:
    line = _line(event, call.transcript, outcome, usage)
    return line | {"entries": 1, "model": call.model, "purpose": call.purpose}


def _of_outcome(event: Event, result: ModelOutcome) -> Record:
    if not isinstance(result, ModelFailed):
        return _of_call(event, result, "ok", result.usage) | {"writer_class": "valid"}
    return _of_call(event, result, f"fail_{result.kind}", result.usage) | {
        "entries": int(result.counted),
        "writer_class": _WRITER_CLASSES.get(result.kind, ""),
    }


def records(db: sqlite3.Connection) -> Iterator[Record]:
    """All spend: the file's, the backfill of 0.3, and the calls that have no outcome yet."""
    yield from journal.stored(db, "costs")
    rest = "SELECT record FROM backfilled_costs UNION ALL SELECT record FROM open_calls"
    yield from (json.loads(record) for (record,) in db.execute(rest))
