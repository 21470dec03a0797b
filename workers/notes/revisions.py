"""Building the event for a note's next state."""

from typing import Any

from reflect.errors import Conflict, OverLimit
from reflect.events.types.notes import NoteRevision
from reflect.notes.layout import FOLDERS, MOST_BYTES, TEAM
from reflect.projections.catalog import Catalog


def next_revision(
    notes: Catalog, key: str, kind: type[NoteRevision], *, by: str, **changes: Any
) -> NoteRevision:
    """The note as it stands, with `changes`. It replaces every head, which ends any conflict."""
    if key.startswith(TEAM):
        raise Conflict("the team's notes are read-only here; change it in the team's repository")
    if len(changes.get("content", b"")) > MOST_BYTES:
        raise OverLimit("the note is over the limit of 1 MiB")
    heads = notes.heads(key)
    state = heads[0].state if heads else {}
    revision = kind(
        key=key,
        parents=sorted(head.event for head in heads),
        generation=1 + max((head.generation for head in heads), default=0),
        by=by,
        **state | changes,
    )
    # The scan reports where a file already is, and sync renames the notes that clash.
    if "place" in changes and by not in ("scan", "sync"):
        _refuse_a_taken_path(notes, revision)
    return revision


def _refuse_a_taken_path(notes: Catalog, revision: NoteRevision) -> None:
    path = f"{FOLDERS[revision.place]}/{revision.file}"
    query = "SELECT 1 FROM note_files WHERE path = ? AND key != ?"
    if notes.db.execute(query, [path, revision.key]).fetchone():
        raise Conflict(f"{path} already exists and is another note; rename that one first")
