"""Work out what has to change for a text or a note to be gone. Nothing is changed here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from reflect.errors import BadInput, Conflict
from reflect.events.envelope import Event
from reflect.events.log import TOMBSTONE, Log
from reflect.events.payload import payload_of
from reflect.events.types.notes import NoteRevision
from reflect.notes.layout import ascii_slug, stem_of
from reflect.notes.note import Note, as_text, read_note
from reflect.projections.catalog import Catalog, StoredNote
from reflect.redaction import ERASED, Redact, redact_data, redactor
from reflect.text import decode, one_line
from reflect.workers.notes.curation import file_for

LEAST_CHARACTERS = 6
MOST_CHARACTERS = 8000
_TELLING = 16  # a shorter piece of a note, unless it is the title, may be anybody's words
_MOST_FINGERPRINTS = 16
_LONGEST_SLUG = 60
_TEXT_FIELDS = ("rule", "problem", "root_cause", "fix", "symptoms", "triggers", "description")


@dataclass
class Plan:
    phrases: dict[str, str]  # what to put in place of each
    remembered: list[str]  # those that must not be captured again
    keys: set[str] = field(default_factory=set)  # notes that go altogether
    replacements: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def redact(self) -> Redact:
        return redactor(self.phrases)


def plan_for_text(log: Log, text: str) -> Plan:
    if not LEAST_CHARACTERS <= len(text := text.strip()) <= MOST_CHARACTERS:
        raise BadInput(f"the text must have {LEAST_CHARACTERS} to {MOST_CHARACTERS:,} characters")
    if text.lower() in ERASED:
        raise BadInput(f"{ERASED} is what erased text is replaced with")
    return plan_for_phrases(log, [text])


def plan_for_phrases(log: Log, texts: list[str], keys: set[str] | None = None) -> Plan:
    slugs = [ascii_slug(text) for text in texts if _fits_a_name(text) and not keys]
    phrases = {
        slug: "erased"
        for slug in slugs
        if len(slug) >= _TELLING and slug not in map(str.lower, texts)
    }
    phrases |= dict.fromkeys(texts, ERASED)
    renames = dict(_renames(log, redactor(phrases)))
    return _with_replacements(log, Plan(phrases | renames, texts, keys or set()))


def _fits_a_name(text: str) -> bool:
    """Whether a slug spells all of it. A part might be anybody's words."""
    return text.isascii() and len(text) <= _LONGEST_SLUG


def plan_for_note(log: Log, notes: Catalog, note: StoredNote) -> Plan:
    """The note's whole history, and its own words wherever else they were recorded."""
    if note.place == "team":
        raise Conflict("this note is the team's; remove it from the team's repository")
    revisions = [payload_of(event) for event in log.read("note.*", note=note.key)]
    versions = [
        read_note(revision.content, stem_of(revision.file))
        for revision in reversed(revisions)
        if isinstance(revision, NoteRevision) and revision.key == note.key and not revision.erased
    ]
    others = notes.db.execute("SELECT content FROM note_heads WHERE key != ?", [note.key])
    elsewhere = one_line(" ".join(decode(content) for (content,) in others)).lower()

    def own(texts: Iterator[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text.lower() not in elsewhere]

    lessons = own(text for version in versions for text in _lesson_words(version))
    details = own(text for version in versions for text in _other_words(version))
    names = [n for v in versions for n in (v.id, v.stem) if len(n) >= _TELLING - 4]
    phrases = dict.fromkeys([*lessons, *details], ERASED) | dict.fromkeys(names, "erased")
    return _with_replacements(log, Plan(phrases, lessons[:_MOST_FINGERPRINTS], {note.key}))


def _lesson_words(note: Note) -> Iterator[str]:
    provenance = note.fields.get("provenance")
    quote = as_text(provenance.get("quote")) if isinstance(provenance, dict) else ""
    for text in (note.title, note.key_insight, note.text("quote"), one_line(quote)):
        for piece in (text, *re.split(r"(?<=[.!?]) ", text)):
            if len(piece := piece.rstrip("…")) >= _TELLING or (piece == text and " " in piece):
                yield piece


def _other_words(note: Note) -> Iterator[str]:
    lines = (one_line(line).lstrip("#>-* ") for line in note.body.split("\n"))
    return (t[:500] for t in (*note.items(*_TEXT_FIELDS), *lines) if len(t) >= _TELLING)


def _renames(log: Log, redact: Redact) -> Iterator[tuple[str, str]]:
    """A file name spells out its title, in a form that searching for the text would miss."""
    for event in log.read("note.*"):
        if redact_data(event.data, redact) == event.data:
            continue
        if isinstance(revision := payload_of(event), NoteRevision):
            note = read_note(revision.content, stem := stem_of(revision.file))
            spelled_out = file_for(revision.content, stem)[:-10] == stem[:-7]
            if redact(stem) != stem or (spelled_out and redact(note.title) != note.title):
                yield stem, f"erased-{revision.key[-8:]}"
            if note.id != stem and redact(note.title) != note.title and len(note.id) >= _TELLING:
                yield note.id, f"lrn-erased-{revision.key[-8:]}"


def _with_replacements(log: Log, plan: Plan) -> Plan:
    for event in log.read():
        if event.type.startswith("note.") and event.data.get("key") in plan.keys:
            data = emptied(event.data)
        else:
            data = redact_data(event.data, plan.redact)
        if event.type == TOMBSTONE:
            named = data.get("replacements", {})
            data["replacements"] = {id: plan.replacements.get(id, old) for id, old in named.items()}
        if data != event.data:
            _check(event._replace(data=data))
            plan.replacements[event.id] = data
    return plan


def emptied(data: dict[str, Any]) -> dict[str, Any]:
    """A note event that keeps its place in history and nothing else."""
    kept = {name: data[name] for name in ("key", "parents", "generation", "by") if name in data}
    return kept | {"file": "erased.md", "content": "", "erased": True}


def _check(event: Event) -> None:
    try:
        payload_of(event)
    except ValidationError:
        raise BadInput(
            f"that text is part of the structure of {event.type} events; give a longer one"
        ) from None
