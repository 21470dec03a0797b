"""What may leave this machine for the shared log, and what may come in from it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from reflect.events.envelope import Event
from reflect.events.log import TOMBSTONE
from reflect.events.payload import known_types
from reflect.events.types import notes
from reflect.events.types.erasure import TextErased
from reflect.events.types.notes import NoteRevision
from reflect.notes.layout import MOST_BYTES, sidecar_names
from reflect.notes.note import read_note
from reflect.notes.privacy import is_personal, objection, suspected_secrets
from reflect.text import decode
from reflect.workers.notes.lineage import ancestry, history_of, is_personal_now, key_of
from reflect.workers.store import Memory

# All that travels, in either direction, but for the tombstones that `erasing` carries.
TRAVELS = frozenset(
    kind.TYPE
    for kind in (
        notes.NoteCaptured,
        notes.NoteEdited,
        notes.NoteRevised,
        notes.NoteSuperseded,
        notes.NoteArchived,
        notes.NoteForgotten,
        notes.NoteRestored,
    )
)
PERSONAL = "marked personal"
DELETED = "deleted here"
_LONGEST_NAME = 255


class Outgoing(NamedTuple):
    event: Event
    reopens: bool  # it ends a time as a personal note

    @property
    def reason(self) -> str:
        """To stay here, of which it has none."""
        return ""


class Withheld(NamedTuple):
    reason: str


Verdict = Outgoing | Withheld


def unsent(memory: Memory, after: int, until: int | None = None) -> Iterator[Event]:
    events = memory.log.read("note.*", after=after, until=until, kb=memory.kb)
    return (event for event in events if event.type in TRAVELS)


def verdicts(memory: Memory, events: list[Event]) -> list[tuple[Event, Verdict]]:
    """Each event as it may leave, or why it stays."""
    by_note = defaultdict(list)
    for event in events:
        by_note[key_of(event)].append(event)
    found: dict[str, Verdict] = {}
    for key, own in by_note.items():
        found |= _departures(memory, key, own)
    return [(event, found[event.id]) for event in events]


def _departures(memory: Memory, key: str, events: list[Event]) -> dict[str, Verdict]:
    if (note := memory.notes.get(key)) and note.place == "removed":
        return {event.id: Withheld(DELETED) for event in events}
    history = history_of(memory, key)
    personal = [id for id, revision in history.items() if is_personal(revision.content)]
    # Earlier versions hold what the mark was meant to protect, so they stay for good.
    private = ancestry(memory.log, personal)
    objections = {
        id: PERSONAL if id in private else _reason_to_stay(memory, id, revision)
        for id, revision in history.items()
    }
    found: dict[str, Verdict] = {}
    for event in events:
        if reason := objections.get(event.id, "cannot be read; see `reflect verify`"):
            found[event.id] = Withheld(reason)
            continue
        parents = history[event.id].parents
        if any(objections.get(parent) for parent in parents):
            # Others never see that parent. Naming every ancestor closes the gap for them.
            parents = sorted({*parents, *ancestry(memory.log, parents)})
        # `reason` may quote a prompt, and the envelope names sessions and folders.
        data = event.data | {"parents": parents, "reason": ""}
        bare = event._replace(kb=None, project=None, session=None, cause=None, data=data)
        found[event.id] = Outgoing(bare, reopens=not private.keys().isdisjoint(parents))
    return found


def _reason_to_stay(memory: Memory, id: str, revision: notes.NoteRevision) -> str:
    if memory.notes.holds_erased(id):
        return "holds erased text"
    text = "\n".join([revision.file, decode(revision.content), decode(revision.sidecar or b"")])
    if kinds := suspected_secrets(text, revision.content):
        return objection(kinds)
    if "<<<<<<<" in text and read_note(revision.content).is_conflicted:
        return "has git conflict markers"
    if "superseded" in text.lower():  # an id spells out a title
        successors = memory.notes.linked(read_note(revision.content).text("superseded_by"))
        if any(is_personal_now(memory, note.key) for note in successors):
            return "superseded by a personal note"
    return ""


def refusal(event: Event) -> str:
    """Why an event from the server cannot be taken in, or ""."""
    kind = known_types().get(event.type)
    if event.type.startswith("note.") and (kind is None or event.version > kind.VERSION):
        return ""  # from a later release: kept, and applied after an update
    if event.type == TOMBSTONE:
        return "" if TextErased.of(event) else "it is not a valid tombstone"
    if event.type not in TRAVELS:
        return "its type does not travel"
    if (revision := NoteRevision.of(event)) is None:
        return "it is not a valid note, or its file name leaves documents/"
    if not revision.key.isalnum():
        return "its key is malformed"
    if max(len(revision.content), len(revision.sidecar or b"")) > MOST_BYTES:
        return "it is over the limit of 1 MiB"
    sidecar = revision.sidecar_file or sidecar_names(revision.file)[0]
    if revision.sidecar is not None and len(sidecar.encode()) > _LONGEST_NAME:
        return "its sidecar's name is too long for a file"
    return ""
