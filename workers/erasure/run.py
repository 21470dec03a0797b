"""Carry out an erasure. Every step can be repeated, so running it again finishes one cut short."""

from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from reflect.events.database import connect, delete_database, has_table, transaction
from reflect.events.types.erasure import TextErased
from reflect.home import Home
from reflect.projections.catalog import reading
from reflect.redaction import fingerprint
from reflect.workers.erasure import residue
from reflect.workers.erasure.plan import Plan
from reflect.workers.history import backup, replay
from reflect.workers.memory import Memory, open_memory


class Reach(NamedTuple):
    """What a plan would change."""

    events: int
    notes: list[str]  # their files are edited or deleted, whoever wrote them
    tables: list[str]  # reflect-kb 0.3's


def reach(memory: Memory, plan: Plan) -> Reach:
    heads = memory.notes.where("place != 'removed' ORDER BY file")
    notes = [note.key for note in heads if note.head in plan.replacements]
    tables = residue.scrub_tables(memory.log.db, plan.redact, dry_run=True)
    return Reach(len(plan.replacements), notes, tables)


def knowledge_bases(memory: Memory) -> list[Path]:
    """One log may serve several, and a text must leave them all."""
    return [path for path in memory.log.kbs() if path == memory.home.kb or path.is_dir()]


def _each_memory(memory: Memory) -> Iterator[Memory]:
    """This one serves for its own knowledge base, whose lock the caller may hold."""
    yield memory
    for path in knowledge_bases(memory):
        if path != memory.home.kb:
            with open_memory(memory.home.at(kb=path), warn=memory.warn) as other:
                yield other


def scan_all(memory: Memory) -> None:
    """Record hand edits everywhere, so that the plan covers them."""
    for one in _each_memory(memory):
        one.refresh()


def erase(memory: Memory, plan: Plan, *, known: bool = False) -> None:
    """Rewrite the log and all that follows from it. `known`: a tombstone for it exists already."""
    log = memory.log
    marks = [fingerprint(text) for text in plan.remembered]
    with transaction(log.db):
        log.rewrite(plan.replacements)
        if plan.replacements or not known:
            log.append(
                [memory.draft(TextErased(replacements=plan.replacements, fingerprints=marks))]
            )
        residue.scrub_tables(log.db, plan.redact)
        for column in ("project", "session"):
            changed = f"redact({column}) != {column}"
            log.db.execute(f"UPDATE reflect_log SET {column} = redact({column}) WHERE {changed}")
    homes = [memory.home.at(kb=path) for path in knowledge_bases(memory)]
    for one in _each_memory(memory):
        replay.replay(one)
        for views in (one.kb_views, one.state_views):
            residue.compact(views.db)
    for path in memory.home.kb_views.parent.glob("kb-*.db"):
        if path not in [home.kb_views for home in homes]:
            delete_database(path)
    _drop_unused_vectors(memory.home, homes)
    residue.compact(log.db)
    if stale := backup.backups(memory.home):
        fresh = backup.back_up(memory)
        for path in set(stale) - {fresh}:
            delete_database(path)


def _drop_unused_vectors(home: Home, homes: list[Home]) -> None:
    """A vector says much about the passage that it was made from."""
    if not home.vectors.exists():
        return
    with closing(connect(home.vectors)) as db:
        if has_table(db, "vectors"):
            db.execute("CREATE TEMP TABLE used (hash TEXT PRIMARY KEY)")
            for one in homes:
                with reading(one) as notes:
                    rows = notes.db.execute("SELECT hash FROM passages")
                    db.executemany("INSERT OR IGNORE INTO used VALUES (?)", rows)
            db.execute("DELETE FROM vectors WHERE hash NOT IN used")
            residue.compact(db)


def sweep(home: Home, kbs: Collection[Path], plan: Plan) -> None:
    """Scrub the files that no projection keeps. Live databases are not opened as files."""
    live = {f"{db}{side}" for db in (home.log, home.vectors) for side in ("", "-wal", "-shm")}
    others = [
        path
        for path in residue.kept_files(home, kbs)
        if str(path) not in live and path.parent != home.kb_views.parent
    ]
    for path in residue.holding(others, plan.phrases):
        if not _in_a_clone(home, path):
            residue.scrub_file(path, plan.phrases, plan.redact)
    for path in others:  # notes have been renamed already, by their events
        renamed = path.with_name(plan.redact(path.name))
        if renamed != path and not renamed.exists() and not _in_a_clone(home, path):
            path.rename(renamed)


def _in_a_clone(home: Home, path: Path) -> bool:
    """The team's repository is not ours to rewrite."""
    inside = (folder for folder in path.parents if folder.is_relative_to(home.state))
    return any((folder / ".git").exists() for folder in inside if folder != home.state)


def remaining(home: Home, kbs: Collection[Path], plan: Plan) -> tuple[int, list[Path]]:
    """The proof: how many files were read raw, and which still hold the text. Close all first."""
    files = residue.kept_files(home, kbs)
    named = [path for path in files if plan.redact(path.name) != path.name]
    return len(files), sorted({*residue.holding(files, plan.phrases), *named})
