"""Repair damaged databases. Read models are rebuilt; the log is set aside and salvaged."""

import heapq
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from reflect import clock
from reflect.events.database import delete_database, is_sound, transaction
from reflect.events.file_ledger import Seen
from reflect.events.log import Log
from reflect.events.salvage import readable_events, readable_rows
from reflect.files import locked, private_folder
from reflect.home import Home
from reflect.text import counted
from reflect.workers.history.backup import backups
from reflect.workers.memory import Memory, open_memory


def repair(home: Home, warn: Callable[[str], None]) -> bool:
    """Check every page of every database; return whether anything had to be repaired."""
    with locked(home.lock("repair")):
        derived = [*home.kb_views.parent.glob("*.db"), home.vectors]
        damaged = [path for path in derived if not is_sound(path)]
        message = "" if is_sound(home.log) else _replace_log(home)
        for path in derived[:-1] if message else damaged:
            delete_database(path)
        if not (message or damaged):
            return False
        # Our own ledgers are read back in as if 0.3 had written them, which is no news.
        with open_memory(home, warn=warn, tell=lambda _: None) as memory:
            if message:
                _take_in_the_markdown(memory)
                memory.report("recovery", "log_damaged", message)
    warn(message or f"rebuilt {', '.join(path.name for path in damaged)}, which was damaged")
    return True


def _take_in_the_markdown(memory: Memory) -> None:
    """Assume that the files were as the salvaged log has them, so that a move shows as one."""
    wanted = memory.notes.wanted_files()
    memory.ledger.update({path: Seen(key, hash) for path, (key, hash) in wanted.items()})
    memory.refresh("restore")


def _replace_log(home: Home) -> str:
    """Build the new log apart, so that a crash at any point leaves the old one in place."""
    fresh = home.log.with_name(f"{home.log.name}.salvaged")
    delete_database(fresh)
    with ExitStack() as stack, Log.open(fresh) as log, transaction(log.db):
        opened = filter(None, map(_open, [home.log, *backups(home)]))
        sources = [stack.enter_context(source) for source in opened]
        _copy_tables(sources, log)
        # The new log has an origin of its own: the old series may have lost its last numbers.
        for event in heapq.merge(*map(readable_events, sources), key=lambda event: event.position):
            with suppress(sqlite3.IntegrityError):
                log.merge([event])
        saved = log.head()
    when = clock.stamp(clock.now()).replace(":", "")
    aside = private_folder(home.log.parent / "damaged") / f"{when}.db"
    os.link(home.log, aside)
    for suffix in ("-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{home.log}{suffix}").rename(f"{aside}{suffix}")
    fresh.replace(home.log)
    return (
        f"the event log was damaged and is kept as {aside}; {counted(saved, 'event')} came from it "
        "and from backups, and the markdown supplies any other note"
    )


def _open(path: Path) -> Log | None:
    try:
        if log := Log.open_to_read(path):
            log.db.text_factory = lambda data: data.decode(errors="replace")
    except sqlite3.DatabaseError:
        return None
    return log


def _copy_tables(sources: list[Log], log: Log) -> None:
    """The ids of knowledge bases, and the tables of reflect-kb 0.3, which share the file."""
    for source in sources:
        log.db.executemany(
            "INSERT OR IGNORE INTO reflect_kbs VALUES (?, ?, ?)",
            readable_rows(source.db, "reflect_kbs"),
        )
        for kind, name, _, _, sql in readable_rows(source.db, "sqlite_master"):
            if kind == "table" and not name.startswith(("reflect_", "sqlite_")):
                with suppress(sqlite3.DatabaseError):
                    log.db.execute(sql)
                    for row in readable_rows(source.db, name):
                        log.db.execute(
                            f'INSERT INTO "{name}" VALUES ({",".join("?" * len(row))})', row
                        )
