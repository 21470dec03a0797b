"""The keyword index, and the passages whose vectors the cache holds."""

import re

from reflect.notes.passages import passage_hash, passages, summary
from reflect.notes.terms import names, stems, words
from reflect.projections.catalog import Catalog, StoredNote
from reflect.projections.notes import NoteFollower

_OPENING_WORDS = 170
# Frontmatter keys, and the fields that every note has, say nothing of this note's subject.
_BOILERPLATE = r"(?m)^(?:(?:confidence|confidence_num|scope):.*|[\w-]{1,40}:(?=\s))"


class Search(NoteFollower):
    name = "search"
    version = 2
    tables = ("search_text", "search_notes", "passages")
    schema = """
    -- Stems, parted by spaces. `details` is the file's name, its frontmatter and its identifiers.
    CREATE VIRTUAL TABLE search_text USING fts5 (
        title, summary, opening, rest, details, tokenize = "ascii tokenchars '+#'"
    );
    -- What every query scans, kept narrow. `words` is the note's length.
    CREATE TABLE search_notes (
        note INTEGER PRIMARY KEY, words INTEGER, retired TEXT, expires TEXT, only_in TEXT,
        project TEXT, weight REAL, created TEXT, head TEXT
    );
    CREATE INDEX search_notes_project ON search_notes (project);
    CREATE TABLE passages (note INTEGER, ordinal INTEGER, hash TEXT, text TEXT);
    CREATE INDEX passages_note ON passages (note, ordinal, hash);
    """

    def forget(self, number: int) -> None:
        self.db.execute("DELETE FROM search_text WHERE rowid = ?", [number])
        self.db.execute("DELETE FROM search_notes WHERE note = ?", [number])
        self.db.execute("DELETE FROM passages WHERE note = ?", [number])

    def index(self, stored: StoredNote) -> None:
        note = Catalog(self.db).revision(stored).note
        title, gist, body = words(note.title), words(summary(note)), words(note.body)
        header = f"{stored.stem}\n{re.sub(_BOILERPLATE, '', note.header)}"
        columns = {
            "title": title,
            "summary": gist,
            "opening": body[:_OPENING_WORDS],
            "rest": body[_OPENING_WORDS:],
            "details": words(header) + names(f"{header}\n{note.body}"),
        }
        text = {column: " ".join(stems(found)) for column, found in columns.items()}
        self.insert("search_text", rowid=stored.number, **text)
        filters = ("retired", "expires", "only_in", "project", "weight", "created", "head")
        self.insert(
            "search_notes",
            note=stored.number,
            words=len(title) + len(gist) + len(body),
            **{name: getattr(stored, name) for name in filters},
        )
        self.db.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?)",
            [(stored.number, n, passage_hash(text), text) for n, text in enumerate(passages(note))],
        )
