"""What delivery asks of a note: whose word it is, when it applies, and which calls it concerns."""

import json
import re

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.notes import NoteRevision
from reflect.events.types.rules import RuleChosen
from reflect.files import digest
from reflect.notes import globs
from reflect.notes.applies import Applicability, applicability
from reflect.notes.note import Note
from reflect.projections.catalog import Catalog, StoredNote
from reflect.projections.notes import NoteFollower
from reflect.records import record_at, text_at
from reflect.shell.patterns import keyword

_MOST_PATTERNS = 100  # of each kind, in one note
_BROUGHT_BY = {"ingest": "file", "fleet": "fleet", "mcp": "agent"}
OTHERS = ("team", "fleet", "file")  # authors whose frontmatter can neither pin nor guard


class Rules(NoteFollower):
    name = "rules"
    version = 4
    follows = ("note.*", RuleChosen.TYPE)
    tables = ("rules", "cues", "note_authors", "rule_choices")
    schema = """
    -- A reference note that the person wrote, and has not pinned, has no row.
    CREATE TABLE rules (
        note INTEGER PRIMARY KEY,
        author TEXT,     -- person, agent, session, file, fleet or team
        source TEXT,     -- the file that it was ingested from
        applies TEXT,    -- always, when, or '' for reference
        guard TEXT,      -- once, always, or '' if it may stop no call
        pinned INTEGER,  -- null until the person decides
        repeats INTEGER, taught_in TEXT, allows TEXT,
        bans INTEGER,    -- it forbids a command or protects a file
        names_files INTEGER
    );
    CREATE TABLE cues (
        note INTEGER, kind TEXT,  -- commands, forbids, files or protects
        pattern TEXT,
        clue TEXT,  -- text that every matching call holds
        PRIMARY KEY (note, kind, pattern)
    ) WITHOUT ROWID;
    CREATE TABLE note_authors (key TEXT PRIMARY KEY, author TEXT) WITHOUT ROWID;
    CREATE TABLE rule_choices (
        key TEXT PRIMARY KEY, pinned INTEGER, guard TEXT, wording TEXT
    ) WITHOUT ROWID;
    """

    def apply(self, event: Event, payload: Payload) -> None:
        if isinstance(payload, RuleChosen):
            self._choose(payload)
            return
        if isinstance(payload, NoteRevision) and not payload.parents and payload.by in _BROUGHT_BY:
            self.insert("note_authors", key=payload.key, author=_BROUGHT_BY[payload.by])
        super().apply(event, payload)

    def _choose(self, choice: RuleChosen) -> None:
        self.db.execute(
            """INSERT INTO rule_choices VALUES (:key, :pinned, :guard, :wording)
            ON CONFLICT DO UPDATE SET pinned = iif(:guard IS NULL, :pinned, pinned),
                guard = coalesce(:guard, guard),
                wording = iif(:guard IS NULL, wording, :wording)""",
            choice.model_dump(),
        )
        if (stored := Catalog(self.db).get(choice.key)) and stored.place != "removed":
            self.forget(stored.number)
            self.index(stored)

    def forget(self, number: int) -> None:
        for table in ("rules", "cues"):
            self.db.execute(f"DELETE FROM {table} WHERE note = ?", [number])

    def index(self, stored: StoredNote) -> None:
        note = Catalog(self.db).revision(stored).note
        when, author = applicability(note), self._author(stored, note)
        if stored.scope.folder and not when.files:
            when = when._replace(files=(f"/{stored.scope.folder}",))
        for kind, pattern, clue in cues_of(when):
            self.insert("cues", note=stored.number, kind=kind, pattern=pattern, clue=clue)
        pinned, guard = self._choices(stored, note, author)
        if not (when.applies or pinned or guard) and author == "person":
            return
        trusted = when.applies and author in ("person", "agent")
        proofs = str(record_at(note.fields, "provenance").get("proof_count"))
        self.insert(
            "rules",
            note=stored.number,
            author=author,
            source=_source_path(note) if author == "file" else "",
            applies=when.applies,
            guard="" if guard == "off" else guard or ("once" if trusted else ""),
            pinned=pinned,
            repeats=int(proofs) - 1 if proofs.isdecimal() and len(proofs) < 9 else 0,
            taught_in=text_at(note.fields, "provenance", "session_id"),
            allows=json.dumps(when.allows),
            bans=bool(when.forbids or when.protects),
            names_files=bool(when.files),
        )

    def _author(self, stored: StoredNote, note: Note) -> str:
        """By how it came, which its text cannot forge; by frontmatter if the log was lost."""
        if stored.place == "team":
            return "team"
        query = "SELECT author FROM note_authors WHERE key = ?"
        if known := self.db.execute(query, [stored.key]).fetchone():
            return str(known[0])
        if note.text("source_system") == "fleet":
            return "fleet"
        if re.search(r"(?i)\.mdc?(?:#|$)", text_at(note.fields, "provenance", "source_path")):
            return "file"
        origin = record_at(note.fields, "provenance")
        return "session" if origin.get("session_id") and not origin.get("quote") else "person"

    def _choices(self, stored: StoredNote, note: Note, author: str) -> tuple[bool | None, str]:
        if author not in OTHERS:
            guard = {"true": "once", "false": "off"}.get(said := note.text("guard").lower(), said)
            pinned = note.flag("pinned") if note.text("pinned") else None
            return pinned, guard if guard in ("once", "always", "off") else ""
        query = "SELECT pinned, iif(wording = ?, guard, '') FROM rule_choices WHERE key = ?"
        row = self.db.execute(query, [wording_of(note), stored.key]).fetchone()
        return (row[0], row[1] or "") if row else (None, "")


def cues_of(when: Applicability) -> list[tuple[str, str, str]]:
    """Each pattern with its kind and its clue. One with no clue names nothing, and is left out."""
    cues = []
    for kind, patterns in (("commands", when.commands), ("forbids", when.forbids)):
        cues += [(kind, pattern, keyword(pattern)) for pattern in patterns[:_MOST_PATTERNS]]
    for kind, patterns in (("files", when.files), ("protects", when.protects)):
        for written in patterns[:_MOST_PATTERNS]:
            for glob in globs.alternatives(written):
                # One name alone, as a command may reach the file by several `cd`s.
                cues.append((kind, glob, max(globs.fixed_part(glob).split("/"), key=len)))
    return [(kind, pattern, clue) for kind, pattern, clue in cues if clue]


def wording_of(note: Note) -> str:
    """A digest of all that a guard says and stops."""
    when = applicability(note)
    said = [note.key_insight, when.commands, when.forbids, when.files, when.protects, when.allows]
    return digest(json.dumps(said).encode())[:32]


def _source_path(note: Note) -> str:
    return text_at(note.fields, "provenance", "source_path").partition("#")[0]
