"""Everything outside the events that may hold a text: other tables, files and free pages."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

from reflect.events.database import connect, is_corrupt, transaction
from reflect.files import write_atomic
from reflect.home import Home
from reflect.redaction import Redact, redact_bytes

_CHUNK = 2**22
_SQLITE = b"SQLite format 3\0"
_SIDE_FILES = ("-wal", "-shm", "-journal")


def kept_files(home: Home, kbs: Collection[Path]) -> list[Path]:
    """The files of the state folder and the knowledge bases, but for git's own and models."""
    found = {*home.log.parent.glob(f"{home.log.name}*"), *home.log.parent.glob("damaged/*")}
    for root in (home.state, *kbs):
        for folder, folders, names in os.walk(root):
            skipped = (".git", ".venv", "models") if Path(folder) == root else (".git",)
            folders[:] = [name for name in folders if name not in skipped]
            found.update(Path(folder, name) for name in names)
    return sorted(path for path in found if path.is_file())


def holding(paths: Collection[Path], phrases: Collection[str]) -> list[Path]:
    """The files whose raw bytes hold a phrase.

    Closing any handle on a database drops this process's SQLite locks on it, so call this only
    with the databases closed.
    """
    needles = {form.lower() for phrase in phrases for form in _forms(phrase)}
    return [path for path in paths if needles and _holds(path, needles)]


def _forms(phrase: str) -> Iterator[bytes]:
    for text in (phrase, phrase.lower()):
        yield from (text.encode(), text.encode("utf-16-le")[:-1], json.dumps(text)[1:-1].encode())
        with suppress(UnicodeEncodeError):
            yield text.encode("cp1252")


def _holds(path: Path, needles: set[bytes]) -> bool:
    overlap, window = max(map(len, needles)), b""
    with suppress(FileNotFoundError), path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            window = window[-overlap:] + chunk.lower()
            if any(needle in window for needle in needles):
                return True
    return False


def scrub_file(path: Path, phrases: Collection[str], redact: Redact) -> None:
    """For what no projection rewrites: spool files, session scratch, copies and old databases."""
    data = path.read_bytes()
    damaged = path.parent.name == "damaged"
    if data.startswith(_SQLITE) and not damaged:
        try:
            with closing(connect(path)) as db:
                scrub_tables(db, redact)
                compact(db)
            return
        except sqlite3.DatabaseError as error:
            if not (damaged := is_corrupt(error)):
                raise
    if not (damaged or path.name.endswith(_SIDE_FILES)):
        data = redact_bytes(data, redact)
    write_atomic(path, _blanked(data, phrases))


def _blanked(data: bytes, phrases: Collection[str]) -> bytes:
    """Overwrite in place, so that offsets in a file that we cannot parse stay as they are."""
    blanked, lowered = bytearray(data), data.lower()
    for needle in {form.lower() for phrase in phrases for form in _forms(phrase)}:
        start = -1
        while (start := lowered.find(needle, start + 1)) >= 0:
            blanked[start : start + len(needle)] = b"#" * len(needle)
    return bytes(blanked)


def scrub_tables(db: sqlite3.Connection, redact: Redact, *, dry_run: bool = False) -> list[str]:
    """Redact every table that is not ours, such as reflect-kb 0.3's; return those that changed."""
    db.create_function("redact", 1, lambda v: redact(v) if isinstance(v, str) else v)
    theirs = """SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c
                WHERE m.type = 'table' AND m.name NOT GLOB 'reflect_*'
                AND m.name NOT GLOB 'sqlite_*'"""
    changed = set()
    with transaction(db):
        for table, column in db.execute(theirs).fetchall():
            name, cell = ('"{}"'.format(word.replace('"', '""')) for word in (table, column))
            differs = f"typeof({cell}) = 'text' AND redact({cell}) != {cell}"
            if db.execute(f"SELECT 1 FROM {name} WHERE {differs} LIMIT 1").fetchall():
                changed.add(table)
                if not dry_run:
                    db.execute(
                        f"UPDATE OR REPLACE {name} SET {cell} = redact({cell}) WHERE {differs}"
                    )
    return sorted(changed)


def compact(db: sqlite3.Connection) -> None:
    """Deleted text stays in free pages and in the write-ahead log until both are rewritten."""
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
