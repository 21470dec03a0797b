"""Bringing the team's notes into recall. They get no file in the personal knowledge base."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from reflect.errors import Conflict
from reflect.events.payload import Payload
from reflect.events.types.notes import NoteRemoved
from reflect.events.types.team import NoteMirrored
from reflect.notes import layout
from reflect.notes.note import read_note
from reflect.projections.catalog import StoredNote
from reflect.redaction import redact_bytes, without
from reflect.workers.memory import Memory
from reflect.workers.team.parcel import SUFFIX, pack


def mirror(memory: Memory, clone: Path) -> None:
    """Record how the clone differs from what recall knows."""
    found = dict(_notes_in(memory, clone))
    with memory.editing():
        own = defaultdict(list)
        for note in memory.notes.live(memory.clock()):
            own[note.stem[-SUFFIX:]].append(note)
        wanted = {
            layout.TEAM + next(layout.note_keys(file)): state
            for file, state in found.items()
            if not any(
                _is_shared_as(memory, note, file, state["content"])
                for note in own[layout.stem_of(file)[-SUFFIX:]]
            )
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


def _is_shared_as(memory: Memory, note: StoredNote, file: str, content: bytes) -> bool:
    """Whether the team's note says just what one of ours does, which recall should not repeat."""
    if note.file != file and "/" not in note.title and "\\" not in note.title:
        return False  # only a path in the title changes the name
    with suppress(Conflict):
        if shared := pack(memory, note).files.get(f"documents/{file}"):
            ours, theirs = read_note(shared), read_note(content)
            return (ours.key_insight, ours.body) == (theirs.key_insight, theirs.body)
    return False


def _notes_in(memory: Memory, clone: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    usable = set()
    for path, status in layout.list_folder(clone, "documents").items():
        if reason := layout.refusal(path, status.st_size):
            memory.warn(f"{clone / path}: not indexed: {reason}")
        else:
            usable.add(path.rpartition("/")[2])
    documents, erased = clone / "documents", memory.log.fingerprints()
    clean = partial(without, erased)
    for file in sorted(filter(layout.is_note, usable)):
        sidecars = (documents / name for name in layout.sidecar_names(file) if name in usable)
        sidecar = next((path.read_bytes() for path in sidecars), None)
        name, content = file, (documents / file).read_bytes()
        if erased:  # erasing does not reach the clone, which must not bring the text back
            name, content = clean(file), redact_bytes(content, clean)
            sidecar = sidecar and redact_bytes(sidecar, clean)
        if layout.is_note(name):
            yield name, {"file": name, "content": content, "sidecar": sidecar}
