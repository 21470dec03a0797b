"""A note as it would leave for the team: fitted to the schema, and without local paths."""

import re
from typing import Any, Literal, NamedTuple

from reflect.errors import Conflict
from reflect.notes import frontmatter
from reflect.notes.checks import sidecar_fault
from reflect.notes.layout import ascii_slug, note_id, sidecar_names
from reflect.notes.note import Note, read_note
from reflect.notes.privacy import is_personal
from reflect.projections.catalog import StoredNote
from reflect.text import decode, one_line, printable
from reflect.workers.memory import Memory
from reflect.workers.team.validation import violations

Tier = Literal["high", "medium", "low"]

SUFFIX = 6  # the characters that end a stem, which the copy always keeps
_TIERS: dict[str, Tier] = {"high": "high", "h": "high", "low": "low", "l": "low"}
# They point at files and sessions that only this machine has.
_LOCAL_KEYS = ("source_path", "session_id", "transcript_path", "cwd", "source_episodes")
_ANY_HOME = re.compile(
    r"(?<![\w.~)-])(?:/(?:home|Users)/[^\s/\"'`<>()]++|/root(?=/)"
    r"|[A-Za-z]:(?:\\{1,2}|/)Users(?:\\{1,2}|/)[^\s/\\\"'`<>]++)"
)


class Parcel(NamedTuple):
    note: StoredNote
    tier: Tier
    title: str
    files: dict[str, bytes]  # by path in the team's repository; the note first

    @property
    def path(self) -> str:
        return next(iter(self.files))

    @property
    def slug(self) -> str:
        slug = ascii_slug(self.title)
        return (ascii_slug(self.note.stem) if slug == "untitled" else slug).strip("-")

    @property
    def subject(self) -> str:
        kind = "feat" if self.tier == "high" else "docs"
        label = {"high": "HIGH", "medium": "MED", "low": "LOW"}[self.tier]
        return f"{kind}(knowledge): {one_line(printable(self.title), 200)} [{label}]"


def pack(memory: Memory, stored: StoredNote) -> Parcel:
    """The personal copy is only read."""
    head = memory.notes.revision(stored)
    if stored.place == "team":
        raise Conflict(f"{stored.id} is the team's already")
    if is_personal(head.content):
        raise Conflict(f"{stored.id} is marked `personal: true`, so it is never shared")
    if (status := stored.status(memory.clock())) != "live":
        raise Conflict(f"{stored.id} is {status}; only a live note can be shared")
    tier = _TIERS.get(head.note.text("confidence").lower(), "medium")
    project = stored.project if stored.project.startswith("/") else ""
    places = {project: ".", str(memory.home.user): "~"}
    content = _without_local_keys(head.note, decode(head.content).encode())
    content = _without_paths(decode(content), places).encode()
    content = _conforming(content, stored, tier)
    title, file = read_note(content).title, head.file
    if title != head.note.title and file.startswith(note_id(head.note.title, "")[:-SUFFIX]):
        file = note_id(title, "")[:-SUFFIX] + stored.stem[-SUFFIX:] + ".md"  # it spelled a path
    files = {f"documents/{file}": content}
    if head.sidecar and not sidecar_fault(head.sidecar):
        sidecar = _without_paths(decode(head.sidecar), places).encode()
        files[f"documents/{sidecar_names(file)[0]}"] = sidecar
    return Parcel(stored, tier, title, files)


def _without_local_keys(note: Note, content: bytes) -> bytes:
    if note.problem:
        content = frontmatter.compose(note.fields, note.body)
    changes: dict[str, Any] = {key: None for key in _LOCAL_KEYS if key in note.fields}
    if isinstance(origin := note.fields.get("provenance"), dict):
        kept = {key: value for key, value in origin.items() if key not in _LOCAL_KEYS}
        changes |= {"provenance": kept or None} if kept != origin else {}
    for key in ("project", "project_id"):
        if (path := note.text(key).rstrip("/")).startswith(("/", "~/")):
            # Its folder's name is what teammates' checkouts have in common with this one.
            changes[key] = path.rpartition("/")[2]
            changes |= {"scope": "project"} if note.only_in else {}
    return frontmatter.set_fields(content, changes) if changes else content


def _without_paths(text: str, places: dict[str, str]) -> str:
    for folder, short in places.items():
        if len(folder) > 1:
            text = re.sub(rf"(?<![\w.~-]){re.escape(folder)}(?![\w-])", short, text)
    return _ANY_HOME.sub("~", text)


def _conforming(content: bytes, stored: StoredNote, tier: Tier) -> bytes:
    """Set what the schema requires, and reword what it would refuse. No other line changes."""
    note = read_note(content, stored.stem)
    required = {"title": note.title, "created": stored.created[:10], "confidence": tier}
    lists = {"tags": note.tags, "symptoms": note.items("symptoms")}
    refused = (key for key, _ in violations(note.fields) if key)
    changes: dict[str, object] = {key: lists.get(key, note.text(key)) or None for key in refused}
    changes |= {key: value for key, value in required.items() if note.fields.get(key) != value}
    return frontmatter.set_fields(content, changes) if changes else content
