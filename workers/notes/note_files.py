"""Write the notes that the log holds, never over a change that has not been recorded."""

import os
from contextlib import suppress
from pathlib import Path

from reflect.events.file_ledger import ABSENT, FileLedger, Seen, sighting
from reflect.files import TEMPORARY, digest, read_if_present, write_atomic
from reflect.notes.layout import FOLDERS, SIDECAR
from reflect.projections.catalog import Catalog

_MANY = 50


def write_notes(kb: Path, notes: Catalog, ledger: FileLedger) -> list[str]:
    """Bring the files to their final state; return the paths left alone as somebody's work.

    The caller holds the knowledge base's lock.
    """
    wanted, seen = notes.wanted_files(), ledger.all()
    due = {
        path: Seen(key, seen[path].hash if path in seen else ABSENT, pending=hash)
        for path, (key, hash) in wanted.items()
        if seen.get(path, ())[:3] != (key, hash, None)
    }
    # Deletions come last, so that a note on the move is always somewhere.
    due |= {path: Seen(*seen[path][:2], ABSENT) for path in sorted(seen.keys() - wanted.keys())}
    if not due:
        return []
    _sweep(kb)
    found = {path: _hash_at(kb / path) for path in due}
    ours = {
        path: write._replace(hash=found[path])
        for path, write in due.items()
        if found[path] == write.pending or seen.get(path, write).is_ours(found[path])
    }
    ledger.update(ours)
    done: dict[str, Seen | None] = {}
    try:
        for path, write in ours.items():
            if _hash_at(kb / path) == write.hash:  # a long run gives people time to edit
                # Syncing each sidecar of a large run costs seconds, and the log holds them.
                durable = len(ours) <= _MANY or not path.endswith(SIDECAR)
                done[path] = _write(kb, path, write, notes, durable=durable)
    finally:
        ledger.update(done)
    return [path for path in due if path not in done]


def _write(kb: Path, path: str, write: Seen, notes: Catalog, *, durable: bool) -> Seen | None:
    if not write.pending:
        (kb / path).unlink(missing_ok=True)
        return None
    if write.hash != write.pending:
        write_atomic(kb / path, notes.heads(write.key)[0].files[path], durable=durable)
    return sighting(write.key, write.pending, (kb / path).stat())._replace(settled=False)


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
