"""Find the transcripts that the clients have written."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reflect.errors import BadInput
from reflect.harnesses import folder_of, hermes_history
from reflect.harnesses.transcripts import extent_of
from reflect.home import Home

_FILES = {
    "claude": "projects/*/*.jsonl",
    "codex": "sessions/**/rollout-*.jsonl",
    "copilot": "session-state/*/events.jsonl",
}


class Found(NamedTuple):
    path: Path  # for `transcripts.read_turns`; Hermes's are not files
    harness: str
    modified: datetime
    end: int  # the offset that follows all that is there now


def recent_transcripts(home: Home, since: datetime) -> list[Found]:
    """Every client's transcripts that changed at or after `since`, newest first."""
    found = [*_files(home), *_hermes_sessions(home)]
    recent = [transcript for transcript in found if transcript.modified >= since]
    return sorted(recent, key=lambda transcript: transcript.modified, reverse=True)


def _files(home: Home) -> Iterator[Found]:
    for name, pattern in _FILES.items():
        for path in folder_of(home, name).glob(pattern):
            with suppress(OSError):  # clients delete old sessions at any time
                # Older versions of Claude Code keep subagents beside the sessions.
                if not path.name.startswith("agent-") and (extent := extent_of(path)):
                    yield Found(path.resolve(), name, extent.modified, extent.end)


def _hermes_sessions(home: Home) -> Iterator[Found]:
    database = folder_of(home, "hermes") / hermes_history.DATABASE
    with suppress(BadInput):  # one unreadable database must not hide the other clients
        for path, last, at in hermes_history.sessions(database):
            yield Found(path, "hermes", datetime.fromtimestamp(at, UTC), last)
