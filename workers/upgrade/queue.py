"""The queue of reflect-kb 0.3, which stays its own for as long as its drain is installed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reflect.errors import ReflectError
from reflect.events.envelope import Draft
from reflect.events.types.drain import TranscriptQueued
from reflect.harnesses.neutral import text_at
from reflect.home import Home
from reflect.project import find_project
from reflect.projections import journal
from reflect.projections.file_marks import has_news
from reflect.workers.upgrade import due
from reflect.workers.upgrade.state_files import stable_id, take_in_file

if TYPE_CHECKING:
    from reflect.workers.memory import Memory


def take_in(memory: "Memory") -> int:
    """Queue its entries here too. The file itself is never changed."""
    path = memory.home.state / due.QUEUE
    if not has_news(memory.log, path) or old_drain(memory.home):
        return 0
    return take_in_file(memory, path, _entries)


def entries_in(path: Path) -> Iterator[tuple[TranscriptQueued, journal.Record]]:
    for record in journal.in_file(path):
        transcript, trigger = text_at(record, "transcript_path"), text_at(record, "trigger")
        if transcript and "\0" not in transcript and trigger != "skill_refresh":
            queued = TranscriptQueued(
                transcript=transcript,
                trigger=trigger or "unknown",
                cwd=text_at(record, "cwd").replace("\0", ""),
                speculative=record.get("speculative") is True,
            )
            yield queued, record


def _entries(memory: "Memory", path: Path) -> Iterator[Draft]:
    for queued, record in entries_in(path):
        project = find_project(queued.cwd) if queued.cwd else None
        yield memory.draft(
            queued,
            id=stable_id(queued.TYPE, record),
            session=text_at(record, "session_id").removeprefix("unknown"),
            project=project.id if project else None,
        )


def old_drain(home: Home) -> str:
    """What shows that the drain of 0.3 is installed or running, or ""."""
    from reflect.workers.adapters import legacy  # slow to import, and seldom needed
    from reflect.workers.adapters.clients import ADAPTERS

    signs = [str(timer) for timer in legacy.timers(home)]
    for adapter in ADAPTERS.values():
        with suppress(ReflectError):  # a client cannot run hooks from unreadable settings either
            signs += adapter(home).leftovers()
    if _is_alive(lock := home.state / "drain.lock.d" / "pid"):
        signs.append(str(lock))
    return next((sign for sign in signs if "drain" in sign or sign.startswith("the plugin")), "")


def _is_alive(pid_file: Path) -> bool:
    with suppress(ValueError, OverflowError, OSError):
        if (pid := int(pid_file.read_bytes())) > 0:
            os.kill(pid, 0)
            return True
    return False
