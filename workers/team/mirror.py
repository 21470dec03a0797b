"""Bringing the team's notes into recall. They get no file in the personal knowledge base."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reflect.events.payload import Payload
from reflect.events.types.notes import NoteRemoved
from reflect.events.types.team import NoteMirrored
from reflect.notes import layout
from reflect.workers.memory import Memory
from reflect.workers.team.parcel import is_copy_of_own


def mirror(memory: Memory, clone: Path) -> None:
    """Record how the clone differs from what recall knows."""
    found = dict(_notes_in(memory, clone))
    with memory.editing():
        wanted = {
            layout.TEAM + next(layout.note_keys(file)): state
            for file, state in found.items()
            if not is_copy_of_own(memory, file, state["content"])
        }
        known = {note.key: note for note in memory.notes.in_place("team")}
        events: list[Payload] = [
            NoteRemoved(key=key, file=note.file) for key, note in known.items() if key not in wanted
        ]
        for key, state in wanted.items():
            heads = memory.notes.heads(key)
            if key not in known or not state.items() <= heads[0].state.items():
                parents = sorted(head.event for head in heads)
                generation = 1 + max((head.generation for head in heads), default=0)
                events.append(
                    NoteMirrored(
                        key=key, parents=parents, generation=generation, by="team", **state
                    )
                )
        memory.append(*events)


def _notes_in(memory: Memory, clone: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    usable = set()
    for path, status in layout.list_folder(clone, "documents").items():
        if reason := layout.refusal(path, status.st_size):
            memory.warn(f"{clone / path}: not indexed: {reason}")
        else:
            usable.add(path.rpartition("/")[2])
    documents = clone / "documents"
    for file in sorted(filter(layout.is_note, usable)):
        sidecars = (documents / name for name in layout.sidecar_names(file) if name in usable)
        sidecar = next((path.read_bytes() for path in sidecars), None)
        yield file, {"file": file, "content": (documents / file).read_bytes(), "sidecar": sidecar}
