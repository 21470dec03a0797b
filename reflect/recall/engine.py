"""The way into recall. Without a model it needs the standard library alone."""

from datetime import datetime
from typing import TYPE_CHECKING

from reflect.events.database import has_table
from reflect.home import Home
from reflect.projections.catalog import Catalog, reading
from reflect.recall import gate, scoring
from reflect.recall.keywords import Keywords
from reflect.recall.pool import Pool
from reflect.recall.query import MOST_CHARACTERS, Hit, Query
from reflect.recall.ranking import TOP, Ranked, rank
from reflect.recall.tail import unsettled
from reflect.text import well_formed

if TYPE_CHECKING:
    from reflect.models.embedder import Embedder

_PAST_COPIES = 100  # notes to weigh when near-duplicates have crowded the others off the shortlist


class Engine:
    """Answers from the read models as they stand at each call. For one thread at a time."""

    def __init__(self, home: Home, model: "Embedder | None" = None) -> None:
        self.home, self._meanings = home, None
        if model:
            from reflect.recall.meaning import Meanings

            self._meanings = Meanings(home, model)

    def warm(self) -> None:
        """Load now what the first query would."""
        with reading(self.home) as notes:
            if self._meanings and _is_indexed(notes):
                self._meanings.refresh(notes.db)

    def search(self, query: Query, now: datetime) -> list[Hit]:
        """The best notes of every project, best first."""
        with reading(self.home) as notes:
            return self.search_in(notes, query, now)

    def search_in(self, notes: Catalog, query: Query, now: datetime) -> list[Hit]:
        """The same among other read models, such as those of an earlier time."""
        ranked = self.ranked(notes, query, now)
        if query.limit < _PAST_COPIES and any(one.repeats for one in ranked[:TOP]):
            ranked = self.ranked(notes, query._replace(limit=_PAST_COPIES), now)
        return _hits(ranked, query, now)[: query.limit]

    def judge(self, query: Query, now: datetime) -> list[Hit]:
        """The best notes for the asking project: those to inject, then those withheld."""
        with reading(self.home) as notes:
            ranked = self.ranked(notes, query, now, scoped=True)
            hits = _hits(ranked, query, now)
            if not all(hit.withheld for hit in hits) and (waiting := unsettled(self.home, notes)):
                hits = _hits([one for one in ranked if one.note.key not in waiting], query, now)
        return sorted(hits, key=lambda hit: bool(hit.withheld))[: query.limit]

    def ranked(
        self, notes: Catalog, query: Query, now: datetime, *, scoped: bool = False
    ) -> list[Ranked]:
        """The shortlist with all that is known of each note, before the gate and the limit."""
        if not _is_indexed(notes):
            return []
        query = query._replace(text=well_formed(query.text[:MOST_CHARACTERS]))
        if self._meanings:
            self._meanings.refresh(notes.db)
        coming = self._meanings.nearness(query.text) if self._meanings else None
        try:
            keywords = Keywords(notes.db, query.text, query.error or query.text)
            pool = Pool(notes.db, query, now, scoped=scoped)
        finally:
            nearness = coming.result() if coming else None
        if keywords.is_empty or not pool.size:
            return []
        return rank(notes, pool, query, now, keywords, nearness)


def _is_indexed(notes: Catalog) -> bool:
    return has_table(notes.db, "search_notes")


def _hits(ranked: list[Ranked], query: Query, now: datetime) -> list[Hit]:
    return [
        Hit(one.note, scoring.score(one.total), one.points | one.boosts, reason)
        for one, reason in zip(ranked, gate.objections(ranked, query, now), strict=True)
    ]
