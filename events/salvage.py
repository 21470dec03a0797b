"""Make a new log from what is left of a damaged or lost one, and from its backups."""

import heapq
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reflect import clock
from reflect.events.backups import backups, is_lost
from reflect.events.database import delete_database, has_table, is_sound, transaction
from reflect.events.envelope import Event
from reflect.events.log import Log
from reflect.files import locked, private_folder
from reflect.home import Home
from reflect.text import counted

_PAGE_BYTES = 4096
_PAGE_COUNT = slice(28, 32)  # in SQLite's header
_GIVE_UP_AFTER = 200_000  # unreadable positions in a row, where the last one is unknown


def news_key(kb: str) -> str:
    """The log's note of what happened, which stays until that knowledge base has been opened."""
    return f"salvaged:{kb}"


def salvage(home: Home) -> bool:
    """Replace the log if it is damaged or lost, and return whether it was.

    The new one is built apart, so a crash at any point leaves the old one in place.
    """
    with locked(home.lock("salvage")):
        if not (lost := is_lost(home)) and is_sound(home.log):
            return False
        when = clock.stamp(clock.now()).replace(":", "")
        aside = home.log.parent / "damaged" / f"{when}.db"
        fresh = home.log.with_name(f"{home.log.name}.salvaged")
        delete_database(fresh)
        with Log.open(fresh) as log, transaction(log.db):
            _fill(log, home.log, backups(home))
            fate = "was missing or empty" if lost else f"was damaged and is kept as {aside}"
            news = (
                f"the event log {fate}; {counted(log.head(), 'event')} could be salvaged or taken "
                "from backups, and the markdown supplies any other note"
            )
            for kb in {*log.kbs().values(), log.register_kb(home.kb)}:
                log.set_meta(news_key(kb), news)
        _set_aside(home.log, aside)
        fresh.replace(home.log)
        return True


def _set_aside(log: Path, aside: Path) -> None:
    """The log itself is linked, so that its name is never free for a hook to start another."""
    for suffix, keep in (("", os.link), ("-wal", os.rename), ("-shm", os.rename)):
        if (part := Path(f"{log}{suffix}")).exists():
            private_folder(aside.parent)
            keep(part, f"{aside}{suffix}")


def _fill(log: Log, damaged: Path, copies: list[Path]) -> None:
    """The new log keeps an origin of its own: the old series may have lost its last numbers."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=damaged.parent)))
        first = _open(damaged) or _open(_with_first_page(damaged, copies, scratch))
        sources = [stack.enter_context(one) for one in (first, *map(_open, copies)) if one]
        _copy_tables([source.db for source in sources], log.db)
        for event in heapq.merge(*map(_readable_events, sources), key=lambda e: e.position):
            with suppress(sqlite3.IntegrityError):
                log.merge([event])


def _open(path: Path) -> Log | None:
    db = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True) if path.exists() else None
    if db:
        db.text_factory = lambda data: data.decode(errors="replace")
        with suppress(sqlite3.DatabaseError):
            db.execute("PRAGMA writable_schema = ON")  # or SQLite refuses a file that was cut short
            if has_table(db, "reflect_log"):
                return Log(db)
        db.close()
    return None


def _with_first_page(damaged: Path, copies: list[Path], folder: Path) -> Path:
    """A copy with another log's first page, which says where the tables are and nothing more."""
    copy = folder / damaged.name
    if damaged.exists() and damaged.stat().st_size:
        with Log.open(empty := folder / "empty.db"):
            donor = copies[0] if copies else empty
        with donor.open("rb") as file:
            page = bytearray(file.read(_PAGE_BYTES))
        page[_PAGE_COUNT] = bytes(4)  # so that the file's size decides
        shutil.copy(damaged, copy)
        with copy.open("r+b") as file:
            file.write(page)
    return copy


def _copy_tables(sources: list[sqlite3.Connection], target: sqlite3.Connection) -> None:
    """The ids of knowledge bases, and the tables of reflect-kb 0.3, which share the file."""
    for source in sources:
        kbs = _readable_rows(source, "reflect_kbs")
        target.executemany("INSERT OR IGNORE INTO reflect_kbs VALUES (?, ?, ?)", kbs)
        for kind, name, _, _, sql in _readable_rows(source, "sqlite_master"):
            if kind == "table" and not name.startswith(("reflect_", "sqlite_")):
                with suppress(sqlite3.DatabaseError):  # a newer source has supplied it
                    target.execute(sql)
                    for row in max((_readable_rows(one, name) for one in sources), key=len):
                        marks = ", ".join("?" * len(row))
                        target.execute(f'INSERT INTO "{name}" VALUES ({marks})', row)


def _readable_events(log: Log) -> Iterator[Event]:
    """Every event that SQLite can still reach, stepping over the pages that it cannot."""
    position, failures, end = 0, 0, None
    with suppress(sqlite3.DatabaseError):
        end = log.head()
    while failures < _GIVE_UP_AFTER and (end is None or position < end):
        try:
            # Python reads a row ahead, so after a failure go singly until one is read.
            batch = list(log.read(after=position, limit=1 if failures else 500))
        except sqlite3.DatabaseError:
            position, failures = position + bool(failures), failures + 1
            continue
        if not batch:
            return
        yield from filter(_is_whole, batch)
        position, failures = max(batch[-1].position, position + 1), 0


def _is_whole(event: Event) -> bool:
    names = (event.id, event.type, event.at, event.origin)
    numbers = (event.version, event.origin_seq)
    typed = all(type(v) is str for v in names) and all(type(v) is int for v in numbers)
    return typed and "unreadable" not in event.data


def _readable_rows(db: sqlite3.Connection, table: str) -> list[Any]:
    """The rows of a small table, up to any damage."""
    rows = []
    with suppress(sqlite3.DatabaseError):
        for row in db.execute(f'SELECT * FROM "{table}"'):
            rows.append(row)
    return rows
