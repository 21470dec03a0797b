"""Decide which of the best notes are good enough to interrupt with."""

from datetime import datetime

from reflect.home import Home
from reflect.models.embedder import Embedder
from reflect.notes.terms import terms
from reflect.projections.catalog import Catalog, reading
from reflect.recall.query import MOST_CHARACTERS, Hit, Query
from reflect.recall.ranking import rank

_ENOUGH_COSINE = 0.45
_ENOUGH_COVERAGE = 0.25


def judge(home: Home, query: Query, now: datetime, model: Embedder | None = None) -> list[Hit]:
    """The best notes for the asking project, each with the reason if it is withheld."""
    with reading(home) as notes:
        words = terms(query.text[:MOST_CHARACTERS])
        return [
            hit._replace(withheld=_objection(notes, hit, words))
            for hit in rank(home, notes, query, now, model, scoped=True)
        ]


def _objection(notes: Catalog, hit: Hit, words: list[str]) -> str:
    match = "SELECT 1 FROM search_text WHERE rowid = ? AND search_text MATCH ?"
    shared = sum(
        bool(notes.db.execute(match, [hit.note.number, f'{{title summary}}: "{word}"']).fetchall())
        for word in words
    )
    if hit.parts.get("passage", 0) > _ENOUGH_COSINE or shared >= _ENOUGH_COVERAGE * len(words) > 0:
        return ""
    return f"its title and summary share {shared} of the query's {len(words)} words"
