"""The upgrade itself. Each step passes over what it has done, so it can stop and start again."""

import os
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from reflect.events.database import connect_to_read, has_table
from reflect.events.types.upgrade import UpgradeFinished
from reflect.files import digest, locked
from reflect.notes import layout
from reflect.text import counted
from reflect.workers.notes.scan import NotesVanished
from reflect.workers.upgrade import due, queue, state_files

if TYPE_CHECKING:
    from reflect.workers.memory import Memory

# What changes when 0.3 adds, retires or edits knowledge.
_WATCHED = {
    "learnings": "max(rowid)",
    "learning_history": "max(rowid)",
    "observations": "max(rowid)",
    "slots": "total(length(content))",
}


def keep_up(memory: "Memory") -> None:
    """Upgrade on first contact. Later, import whatever 0.3 has written since."""
    if due.is_pending(memory.home, memory.log):
        with locked(memory.home.lock("upgrade")):
            if due.is_pending(memory.home, memory.log):
                memory.tell(upgrade(memory).summary)
        return
    state_files.take_in(memory, due.shared_files(memory.home))
    queue.take_in(memory)
    if _owns_database(memory) and memory.log.meta("upgraded:rows") != _rows_mark(memory):
        _import_database(memory)


def upgrade(memory: "Memory") -> UpgradeFinished:
    # These build on the memory, which imports this module.
    from reflect.workers.notes.indexing import keep_metrics_out_of_git
    from reflect.workers.tending import compress_queue

    home, log = memory.home, memory.log
    log.set_meta(due.done_mark(home, log), "begun")
    if not log.meta("upgraded:database"):
        log.set_meta("upgraded:database", memory.kb)
    imported = state_files.take_in(memory, due.shared_files(home))
    imported["queued transcript"] = queue.take_in(memory)
    with suppress(OSError):
        state_files.back_up(memory, home.kb / "compress-queue.yaml")
    try:
        imported = _import_notes(memory) + imported
    except NotesVanished as problem:
        memory.warn(str(problem))
    compress_queue.take_in(memory)
    if os.access(home.kb, os.W_OK):
        keep_metrics_out_of_git(memory)
    finished = UpgradeFinished(summary=_summary(memory, +imported), imported=+imported)
    memory.append(finished)
    log.set_meta(due.done_mark(home, log), "done")
    return finished


def _import_notes(memory: "Memory") -> Counter[str]:
    from reflect.workers.upgrade import database, other_kbs

    imported: Counter[str] = Counter()
    with memory.editing():
        imported["note"] = memory.scanned["note.captured"] + other_kbs.copy_older_kbs(memory)
        if _owns_database(memory):
            imported["database note"] = _import_database(memory) + database.import_policies(memory)
    if _owns_database(memory) and _wrote_to_usual_places(memory):
        imported["note"] += other_kbs.copy_stray_hook_notes(memory)
        usual = due.usual_kb(memory.home)
        if usual != memory.home.kb and not _has_own_notes(memory):
            imported += state_files.take_in(memory, [usual / due.METRICS])
    return imported


def _owns_database(memory: "Memory") -> bool:
    """The state folder's knowledge goes to one knowledge base: the first to be upgraded."""
    return memory.log.meta("upgraded:database") == memory.kb


def _wrote_to_usual_places(memory: "Memory") -> bool:
    """Whether 0.3 ran with this state folder. Parts of it ignored every moved path."""
    backups = memory.home.state / state_files.BACKUPS
    in_state = (due.ERRORS, due.COSTS, due.QUEUE)
    return has_table(memory.log.db, "learnings") or any((backups / n).exists() for n in in_state)


def _has_own_notes(memory: "Memory") -> bool:
    """Whether `~/.learnings` is a knowledge base in its own right."""
    listed = layout.list_folder(due.usual_kb(memory.home), "documents", sidecars=False)
    return any(not path.startswith("documents/lrn-") for path in listed)


def _import_database(memory: "Memory") -> int:
    from reflect.workers.upgrade.database import import_knowledge

    seen, made = _rows_mark(memory), 0
    paths = [memory.home.log]
    if _wrote_to_usual_places(memory):
        paths.append(memory.home.path("~/.reflect/reflect.db"))
    for path in dict.fromkeys(paths):
        try:
            if db := connect_to_read(path):
                with closing(db):
                    made += import_knowledge(memory, db) if has_table(db, "learnings") else 0
        except sqlite3.DatabaseError as error:
            memory.warn(f"the tables of reflect-kb 0.3 in {path} cannot be read: {error}")
            return made
        except NotesVanished:
            return made  # `reflect replay` must still open the memory
    memory.log.set_meta("upgraded:rows", seen)
    return made


def _rows_mark(memory: "Memory") -> str:
    db = memory.log.db
    present = [table for table in _WATCHED if has_table(db, table)]
    values = [db.execute(f"SELECT {_WATCHED[name]} FROM {name}").fetchall() for name in present]
    return digest(repr(values).encode())[:16]


def _summary(memory: "Memory", imported: Counter[str]) -> str:
    what = ", ".join(counted(number, kind) for kind, number in imported.items()) or "nothing new"
    sentences = [f"Upgraded from reflect-kb 0.3: imported {what}."]
    if (backups := memory.home.state / state_files.BACKUPS).is_dir():
        sentences.append(f"Its state files are backed up in {backups}.")
    if evidence := queue.old_drain(memory.home):
        sentences.append(f"Its drain is still installed ({evidence}), so its queue is left alone.")
    return " ".join(sentences)
