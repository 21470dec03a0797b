"""What the browser lists for each note. Secrets are masked already."""

import json
from contextlib import suppress

from reflect.clock import stamp
from reflect.errors import BadInput
from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.files import digest
from reflect.notes.shown import shown, shown_fields
from reflect.notes.sidecar import Entity, read_sidecar
from reflect.projections.catalog import Catalog, Revision, StoredNote
from reflect.projections.notes import NoteFollower
from reflect.secrets import mask
from reflect.text import one_line


class Cards(NoteFollower):
    name = "cards"
    tables = ("cards", "cards_edition")
    schema = """
    CREATE TABLE cards (note INTEGER PRIMARY KEY, card TEXT);
    -- The last event applied, which tells a reader whether its copy still holds.
    CREATE TABLE cards_edition (one INTEGER PRIMARY KEY, event TEXT);
    """

    def apply(self, event: Event, payload: Payload) -> None:
        super().apply(event, payload)
        self.insert("cards_edition", one=1, event=event.id)

    def forget(self, number: int) -> None:
        self.db.execute("DELETE FROM cards WHERE note = ?", [number])

    def index(self, stored: StoredNote) -> None:
        revision = Catalog(self.db).revision(stored)
        note = revision.note
        fields = shown_fields(note) if note.fields.keys() & {"provenance", "agent"} else {}
        card = {
            "title": note.title,
            "confidence": note.confidence,
            "type": note.text("learning_type", "category", "type") or "uncategorized",
            "scope": note.text("scope") or "unscoped",
            "project": note.project,
            "tags": note.tags,
            "date": note.text("created", "captured_at", "updated")[:19],
            "learned": stamp(note.created, "seconds") if note.created else "",
            "superseded_by": note.text("superseded_by") or None,
            "provenance": fields.get("provenance"),
            "key_insight": note.text("key_insight") or None,
            "summary": one_line(mask(note.key_insight), 400),
            "agent": fields.get("agent"),
            "entities": [(entity.name, entity.type) for entity in _entities(revision)],
            "word_count": len(note.body.split()),
            "digest": digest(revision.content),
        }
        self.insert("cards", note=stored.number, card=json.dumps(shown(card)))


def _entities(revision: Revision) -> list[Entity]:
    with suppress(BadInput):  # reported when the file was read
        return read_sidecar(revision.sidecar).entities if revision.sidecar else []
    return []
