"""Write the notes that the log holds, never over a change that has not been recorded."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from reflect.events.file_ledger import ABSENT, Seen, sighting
from reflect.files import TEMPORARY, digest, read_if_present, replacing, sync_folder
from reflect.notes.layout import FOLDERS, SIDECAR, folded
from reflect.workers.store import Memory

_MANY = 50


def write_notes(memory: Memory) -> list[str]:
    """Bring the files to their final state; return the paths left alone as somebody's work.

    The caller holds the knowledge base's lock.
    """
    kb, wanted, seen = memory.home.kb, memory.notes.wanted_files(), memory.ledger.all()
    due = {
        path: Seen(key, seen[path].hash if path in seen else ABSENT, pending=hash)
        for path, (key, hash) in wanted.items()
        if not (path in seen and seen[path].holds(key, hash))
    }
    # Deletions come last, so that a note on the move is always somewhere.
    stale = {path: Seen(*seen[path][:2], ABSENT) for path in sorted(seen.keys() - wanted.keys())}
    # But a Mac has one file for names that fold alike, which must go before it is written.
    recased = set(map(folded, due)) & set(map(folded, stale))
    due = {path: stale[path] for path in stale if folded(path) in recased} | due | stale
    # And of two notes with such names, the second waits for the new name that settling gives it.
    clashing = {key for keys in memory.notes.clashes() for key in keys} if due else set()
    due = {
        p: write for p, write in due.items() if not (write.key in clashing and _is_alias(kb / p))
    }
    if not due:
        return []
    _sweep(kb)
    found = {
        path: ABSENT if path in wanted and folded(path) in recased else _hash_at(kb / path)
        for path in due
    }
    ours = {
        path: write._replace(hash=found[path])
        for path, write in due.items()
        if found[path] == write.pending or seen.get(path, write).is_ours(found[path])
    }
    memory.ledger.update(ours)
    done: dict[str, Seen | None] = {}
    try:
        for path, write in ours.items():
            if write.key in clashing and _is_alias(kb / path):
                continue  # its rival has just been written
            with suppress(FileExistsError):
                done[path] = _write(memory, path, write, in_bulk=len(ours) > _MANY)
    finally:
        for folder in {(kb / path).parent for path in done if done[path] and len(ours) > _MANY}:
            sync_folder(folder)
        memory.ledger.update(done)
    return [path for path in due if path not in done]


def finish_swaps(memory: Memory) -> None:
    """Put back any file that a killed writer had set aside, before it is taken for deleted."""
    for path, seen in memory.ledger.all().items():
        if seen.pending is not None:
            for target in {memory.home.kb / path, (memory.home.kb / path).resolve()}:
                _put_back(target)


def _is_alias(file: Path) -> bool:
    """Whether the name leads to a file that is spelled otherwise."""
    return file.exists() and file not in file.parent.iterdir()


def _write(memory: Memory, path: str, write: Seen, *, in_bulk: bool) -> Seen | None:
    """In bulk the caller syncs the folder, and sidecars are not synced, as the log holds them."""
    file = memory.home.kb / path
    if not write.pending:
        _swap(write.hash, None, file)
        return None
    if write.hash != write.pending:
        with replacing(file, durable=not in_bulk, install=partial(_swap, write.hash)) as out:
            out.write(memory.notes.heads(write.key)[0].files[path])
            if in_bulk and not path.endswith(SIDECAR):
                out.flush()
                os.fsync(out.fileno())
    return sighting(write.key, write.pending, file.stat())._replace(settled=False)


def _swap(expected: str, new: Path | None, target: Path) -> None:
    """Replace or delete a file, or raise `FileExistsError` if it is not the one expected.

    A save can land between any check and a rename, so the file is set aside first and checked
    there, and the new one takes the name only if it is still free.
    """
    if new and expected == ABSENT:
        _take_name(new, target)
        return
    with suppress(FileNotFoundError):
        target.rename(_aside(target))
    try:
        if _hash_at(_aside(target)) != expected:
            raise FileExistsError
        if new:
            _take_name(new, target)
        _aside(target).unlink(missing_ok=True)
    finally:
        _put_back(target)


def _put_back(target: Path) -> None:
    if os.path.lexists(aside := _aside(target)):
        with suppress(FileExistsError):  # a later save has taken its place
            _take_name(aside, target)
        aside.unlink(missing_ok=True)


def _take_name(source: Path, target: Path) -> None:
    try:
        os.link(source, target, follow_symlinks=False)
    except OSError:
        if os.path.lexists(target):
            raise FileExistsError from None
        source.rename(target)  # this file system has no hard links


def _aside(target: Path) -> Path:
    return target.with_name(f".reflect-old-{digest(os.fsencode(target.name))[:12]}")


def _hash_at(path: Path) -> str:
    data = read_if_present(path)
    return ABSENT if data is None else digest(data)


def _sweep(kb: Path) -> None:
    """Remove the temporary files of a writer that was killed."""
    for folder in FOLDERS.values():
        with suppress(OSError):
            for name in os.listdir(kb / folder):  # noqa: PTH208 - a Path for each note is slow
                if name.startswith(TEMPORARY):
                    (kb / folder / name).unlink()
