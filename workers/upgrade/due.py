"""Where reflect-kb 0.3 keeps things, and whether any wait to be imported. Light, for hooks."""

import sqlite3
from contextlib import closing, nullcontext
from pathlib import Path

from reflect.events.database import connect_to_read, has_table
from reflect.events.log import Log
from reflect.home import Home
from reflect.projections.file_marks import has_news, last_look

ERRORS = "errors.json"
METRICS = "metrics.jsonl"
COSTS = "drain-cost.jsonl"
OLD_COSTS = "drain-cost-backfill.jsonl"
FLEET = "fleet-ledger.json"
ISSUES = "filed_issues.json"
QUEUE = "pending_reflections.jsonl"
QUOTA = "quota-state.json"
INGEST_LOG = ".memory-ingest-log.yaml"
POLICIES = ("policy-rules.jsonl", "permission-policy.jsonl")


def shared_files(home: Home) -> list[Path]:
    """The ledgers that either release may write."""
    in_state = (ERRORS, COSTS, OLD_COSTS, FLEET, ISSUES, QUOTA)
    return [home.kb / METRICS, home.kb / INGEST_LOG, *(home.state / name for name in in_state)]


def usual_kb(home: Home) -> Path:
    return home.path("~/.learnings")


def older_kbs(home: Home) -> list[Path]:
    """Shards, and the place that the first releases used."""
    shards = home.kb / "shards"
    found = sorted([*shards.glob("*"), *shards.glob("*/branches/*")]) if shards.is_dir() else []
    if home.kb == usual_kb(home):
        found.append(home.path("~/.claude/global-learnings"))
    return [kb for kb in found if kb != home.kb and kb.is_dir()]


def done_mark(home: Home, log: Log) -> str:
    return f"upgraded:{log.kbs().get(home.kb)}"


def is_pending(home: Home, log: Log | None) -> bool:
    """Whether this knowledge base has leftovers of 0.3, and no upgrade has run to its end."""
    if log and (state := log.meta(done_mark(home, log))):
        return state != "done"
    files = [*shared_files(home), *(home.state / name for name in (QUEUE, *POLICIES))]
    if any(path.exists() and not last_look(log, path) for path in files) or older_kbs(home):
        return True
    if log:
        return has_table(log.db, "learnings") and not log.meta("upgraded:database")
    if (db := connect_to_read(home.log)) is None:
        return False
    with closing(db):
        return has_table(db, "learnings")


def is_due(home: Home) -> bool:
    """Whether opening the memory for writing would import anything. Writes nothing."""
    try:
        log = Log.open_to_read(home.log)
        with log or nullcontext():
            return is_pending(home, log) or any(has_news(log, p) for p in shared_files(home))
    except sqlite3.DatabaseError:
        return False
