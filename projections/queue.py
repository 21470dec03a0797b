"""The transcripts that wait for the drain, and how far each has been read."""

import sqlite3
from typing import NamedTuple

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.drain import DrainFailed, DrainFinished, TranscriptQueued
from reflect.projections.projection import Projection


class Entry(NamedTuple):
    transcript: str
    harness: str = ""
    trigger: str = "named"
    kb: str | None = None
    project: str | None = None
    session: str | None = None
    event: str | None = None  # the latest `transcript.queued`
    position: int = 0
    queued_at: str = ""
    waiting: bool = True
    offset: int = 0  # bytes already read
    failures: int = 0


class Queue(Projection):
    name = "queue"
    scope = "state"
    follows = ("transcript.queued", "drain.finished", "drain.failed")
    tables = ("queue",)
    schema = """
    CREATE TABLE queue (
        transcript TEXT PRIMARY KEY, harness TEXT, trigger TEXT, kb TEXT, project TEXT,
        session TEXT, event TEXT, position INTEGER, queued_at TEXT, waiting INTEGER,
        offset INTEGER, failures INTEGER
    );
    """

    def apply(self, event: Event, payload: Payload) -> None:
        if not isinstance(payload, TranscriptQueued | DrainFinished | DrainFailed):
            return
        entry = entry_for(self.db, payload.transcript)
        if isinstance(payload, TranscriptQueued):
            entry = entry._replace(
                harness=payload.harness,
                trigger=payload.trigger,
                kb=event.kb,
                project=event.project or entry.project,
                session=event.session,
                event=event.id,
                position=event.position,
                queued_at=entry.queued_at if entry.waiting else event.at,
                waiting=True,
            )
        elif isinstance(payload, DrainFinished):
            waiting = entry.position > payload.through
            entry = entry._replace(waiting=waiting, offset=payload.offset, failures=0)
        else:
            entry = entry._replace(failures=entry.failures + 1)
        self.insert("queue", **entry._asdict())


def entry_for(db: sqlite3.Connection, transcript: str) -> Entry:
    row = db.execute("SELECT * FROM queue WHERE transcript = ?", [transcript]).fetchone()
    return Entry._make(row) if row else Entry(transcript, waiting=False)


def waiting(db: sqlite3.Connection) -> list[Entry]:
    rows = db.execute("SELECT * FROM queue WHERE waiting ORDER BY failures, queued_at")
    return [Entry._make(row) for row in rows]
