"""How often recall answers, how fast, and what it fails to find."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple

from reflect.clock import parse_time, stamp
from reflect.projections.journal import number
from reflect.projections.metrics import FOLLOWUP_SECONDS
from reflect.recall.rendering import CHARACTERS_A_TOKEN
from reflect.records import Record
from reflect.secrets import mask
from reflect.text import one_line
from reflect.workers.store import Memory

_MOST = 10


class Window:
    """Running totals for one period."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.ops: Counter[str] = Counter()
        self.with_hits = 0
        self.tags: Counter[str] = Counter()
        self.latencies = array("d")
        self.shadow = {key: array("d") for key in ("hits", "latency_ms", "tokens_est")}

    def add(self, record: Record) -> None:
        self.ops[op := str(record.get("op"))] += 1
        if op == "recall":
            self.with_hits += type(hits := record.get("hits")) is int and hits > 0
            if isinstance(tags := record.get("tags"), list):
                self.tags.update(map(str, tags))
            if (latency := number(record, "latency_ms")) is not None:
                self.latencies.append(latency)
        elif op == "fleet_shadow_recall":
            for key, values in self.shadow.items():
                if (value := number(record, key)) is not None:
                    values.append(value)

    def figures(self) -> dict[str, Any]:
        recalls, latencies = self.ops["recall"], sorted(self.latencies)
        means = {key: fmean(values) if values else None for key, values in self.shadow.items()}
        return {
            "label": self.label,
            "total_events": self.ops.total(),
            "recall_events": recalls,
            "recall_with_hits": self.with_hits,
            "hit_rate": self.with_hits / recalls if recalls else 0.0,
            "p50_latency_ms": _percentile(latencies, 0.5),
            "p95_latency_ms": _percentile(latencies, 0.95),
            "top_tags": self.tags.most_common(_MOST),
            "fleet_shadow_events": self.ops["fleet_shadow_recall"],
            "fleet_shadow_avg_hits": means["hits"],
            "fleet_shadow_avg_latency_ms": means["latency_ms"],
            "fleet_shadow_p95_latency_ms": _percentile(sorted(self.shadow["latency_ms"]), 0.95),
            "fleet_shadow_avg_tokens": means["tokens_est"],
        }


class Summary(NamedTuple):
    recent: Window
    all_time: Window
    gaps: list[tuple[str, int]]  # queries asked more than once, and not answered since


class Followups(NamedTuple):
    """How many searches had to be followed by another."""

    searches: int
    followups: int
    rate: float
    window_seconds: float


def summarise(records: Iterable[Record], since: datetime, days: int) -> Summary:
    recent, all_time = Window(f"last-{days}d"), Window("all-time")
    misses: Counter[str] = Counter()
    for record in records:
        all_time.add(record)
        if _is_since(record, since):
            recent.add(record)
        if record.get("op") in ("search", "recall") and not record.get("error"):
            query = one_line(str(record.get("query") or "")).lower()
            if record.get("hits") == 0 and query:
                misses[query] += 1
            else:
                misses.pop(query, None)
    gaps = [(mask(query), times) for query, times in misses.most_common(_MOST) if times > 1]
    return Summary(recent, all_time, gaps)


def followups(records: Iterable[Record], since: datetime) -> Followups:
    searches, again, window = 0, 0, FOLLOWUP_SECONDS
    for record in records:
        # 0.3 wrote a line of its own for this; ours is the search's line.
        judged = record.get("op") == "recall_search" or "followup" in record
        if judged and _is_since(record, since):
            searches, again = searches + 1, again + bool(record.get("followup"))
            window = number(record, "window_seconds") or window
    return Followups(searches, again, again / searches if searches else 0.0, window)


def _is_since(record: Record, since: datetime) -> bool:
    moment = parse_time(record.get("ts"))
    return moment is not None and moment >= since


def _percentile(ordered: Sequence[float], share: float) -> float | None:
    """Linear interpolation between the two nearest values."""
    if not ordered:
        return None
    rank = (len(ordered) - 1) * share
    low, high = ordered[int(rank)], ordered[min(int(rank) + 1, len(ordered) - 1)]
    return round(low + (high - low) * (rank % 1), 6)


class Delivered(NamedTuple):
    tokens: int
    sessions: int


def delivered_since(memory: Memory, start: datetime) -> Delivered:
    """What this machine's hooks gave to agents, at four characters a token."""
    query = """SELECT total(json_extract(data, '$.characters')), count(DISTINCT session)
        FROM reflect_log WHERE type IN ('recall.served', 'guard.stopped') AND at >= ? AND origin = ?
        AND json_extract(data, '$.moment') IS NOT 'command'"""
    characters, sessions = memory.log.db.execute(
        query, [stamp(start), memory.log.origin]
    ).fetchone()
    return Delivered(int(characters) // CHARACTERS_A_TOKEN, sessions)
