"""The queue of reflect-kb 0.3, which stays its own for as long as its drain is installed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reflect.events.envelope import Draft
from reflect.events.types.drain import TranscriptQueued
from reflect.files import read_if_present
from reflect.harnesses.neutral import text_at
from reflect.home import Home
from reflect.project import find_project
from reflect.projections import journal
from reflect.projections.file_marks import has_news
from reflect.text import decode
from reflect.workers.upgrade import due
from reflect.workers.upgrade.state_files import stable_id, take_in_file

if TYPE_CHECKING:
    from reflect.workers.memory import Memory

# Its drain is a shell script, started by a timer or by a client's hook.
_SCRIPT = re.compile(r"reflect[^\"\n<]{0,200}drain[\w-]{0,20}\.sh")
_STARTERS = (".claude/settings.json", ".codex/hooks.json", ".copilot/hooks/*.json")
_TIMER = "Library/LaunchAgents/com.reflect.drain.plist"
_PLUGIN_SCRIPTS = ".claude/plugins/cache/*/reflect/*/**/*drain*.sh"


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


def old_drain(home: Home) -> Path | None:
    """The file that shows that the drain of 0.3 is installed or running."""
    if _is_alive(lock := home.state / "drain.lock.d" / "pid"):
        return lock
    if (timer := home.user / _TIMER).exists() and "REFLECT_STATE_DIR" not in _text(timer):
        return timer
    for path in (path for glob in (*_STARTERS, _TIMER) for path in home.user.glob(glob)):
        if _SCRIPT.search(_text(path)):
            return path
    # An uninstalled plugin stays in the cache for a while.
    installed = _text(home.user / ".claude" / "plugins" / "installed_plugins.json")
    for script in home.user.glob(_PLUGIN_SCRIPTS):
        if not installed or "/".join(script.relative_to(home.user).parts[3:6]) in installed:
            return script
    return None


def _is_alive(pid_file: Path) -> bool:
    with suppress(ValueError, OverflowError, OSError):
        if (pid := int(_text(pid_file))) > 0:
            os.kill(pid, 0)
            return True
    return False


def _text(path: Path) -> str:
    return decode(read_if_present(path) or b"")
