"""The keyword index, and the passages whose vectors the cache holds."""

from reflect.files import digest
from reflect.notes.passages import passages, summary
from reflect.notes.terms import searchable
from reflect.projections.catalog import Catalog, StoredNote
from reflect.projections.notes import NoteFollower


class Search(NoteFollower):
    name = "search"
    tables = ("search_text", "passages")
    schema = """
    CREATE VIRTUAL TABLE search_text USING fts5 (
        title, summary, body, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TABLE passages (note INTEGER, ordinal INTEGER, hash TEXT, text TEXT);
    CREATE INDEX passages_note ON passages (note, ordinal, hash);
    """

    def forget(self, number: int) -> None:
        self.db.execute("DELETE FROM search_text WHERE rowid = ?", [number])
        self.db.execute("DELETE FROM passages WHERE note = ?", [number])

    def index(self, stored: StoredNote) -> None:
        note = Catalog(self.db).revision(stored).note
        self.insert(
            "search_text",
            rowid=stored.number,
            title=searchable(note.title),
            summary=searchable(summary(note)),
            body=searchable(f"{note.header}\n{note.body}"),
        )
        for ordinal, text in enumerate(passages(note)):
            hash = digest(text.encode())[:32]
            self.insert("passages", note=stored.number, ordinal=ordinal, hash=hash, text=text)
