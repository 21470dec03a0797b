"""The way into recall. Without a model it needs the standard library alone."""

from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from reflect.events.database import has_table
from reflect.home import Home
from reflect.models.embedder import BUILT_IN
from reflect.notes.terms import stems, terms
from reflect.projections.catalog import Catalog, reading
from reflect.recall import excerpts, gate, scoring, subjects, triggers
from reflect.recall.everyday import is_telling
from reflect.recall.keywords import Keywords
from reflect.recall.pool import Pool
from reflect.recall.query import MOST_CHARACTERS, Hit, Query
from reflect.recall.ranking import TOP, Ranked, rank
from reflect.recall.tail import unsettled
from reflect.text import well_formed

if TYPE_CHECKING:
    from concurrent.futures import Future

    from reflect.models.embedder import Embedder
    from reflect.recall.meaning import Nearness

_FOR_PARTS = 8  # short notes to weigh against each part of a prompt
_PAST_COPIES = 100  # notes to weigh when near-duplicates have crowded the others off the shortlist


class Engine:
    """Answers from the read models as they stand at each call. For one thread at a time."""

    def __init__(self, home: Home, model: "Embedder | None" = None) -> None:
        self.home, self._meanings = home, None
        self._reads_only_english = bool(model and model.name == BUILT_IN)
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
        if query.limit < _PAST_COPIES and any("duplicate" in one.boosts for one in ranked[:TOP]):
            ranked = self.ranked(notes, query._replace(limit=_PAST_COPIES), now)
        return _hits(ranked, query, now)[: query.limit]

    def judge(self, query: Query, now: datetime) -> list[Hit]:
        """The best notes for the asking project: those to inject, then those withheld."""
        with reading(self.home) as notes:
            if not (asking := self.asking(notes, query, now, in_parts=not query.error)):
                return []
            ranked, waiting = asking.ranked(), set[str]()
            hits, more = _hits(ranked, query, now), asking.by_trigger() + asking.by_part()
            named = asking.by_subject(ranked, by_words=self._reads_only_english)
            if more or named or not all(hit.withheld for hit in hits):
                waiting = unsettled(self.home, notes)
            if waiting:
                hits = _hits([one for one in ranked if one.note.key not in waiting], query, now)
            hits = asking.confirmed(hits + more) if self._reads_only_english else hits + more
            best: dict[str, Hit] = {}
            for hit in sorted(hits + named, key=lambda hit: bool(hit.withheld)):
                best.setdefault(hit.note.key, hit)
            settled = [hit for key, hit in best.items() if key not in waiting]
            chosen = subjects.sharing_room(notes.db, settled)[: query.limit]
            return [_with_passage(notes, hit, asking.query) for hit in chosen]

    def ranked(self, notes: Catalog, query: Query, now: datetime) -> list[Ranked]:
        """The shortlist with all that is known of each note, before the gate and the limit."""
        asking = self.asking(notes, query, now, scoped=False, in_parts=False)
        return asking.ranked() if asking else []

    def asking(
        self, notes: Catalog, query: Query, now: datetime, *, scoped: bool = True, in_parts: bool
    ) -> "Asking | None":
        if not _is_indexed(notes):
            return None
        query = query._replace(text=well_formed(query.text[:MOST_CHARACTERS]))
        texts = [query.text, *(triggers.parts_of(query.text) if in_parts else ())]
        if self._meanings:
            self._meanings.refresh(notes.db)
        coming = self._meanings.nearness(texts[:1]) if self._meanings else None
        try:
            keywords = Keywords(notes.db, query.text, query.error or query.text)
            pool, rough = Pool(notes.db, query, now, scoped=scoped), [*keywords.rough]
            short = _short_and_alike(pool, keywords, rough) if texts[1:] else {}
        finally:
            nearness = coming.result() if coming else []
        if keywords.is_empty or not pool.size:
            return None
        # Worked out while the whole is ranked, and only if some note could fit a part.
        wanted = self._meanings and (short or self._meanings.has_triggers)
        later = self._meanings.nearness(texts[1:]) if self._meanings and wanted else None
        return Asking(notes, pool, query, now, keywords, rough, short, texts, nearness, later)


class Asking(NamedTuple):
    """One query, looked up in both arms."""

    notes: Catalog
    pool: Pool
    query: Query
    now: datetime
    keywords: Keywords
    sharing_words: list[int]  # notes, best first
    short: dict[int, frozenset[str]]  # those that could fit one part, and the stems in common
    texts: list[str]  # the whole, then its parts
    nearness: "list[Nearness]"  # of the whole, if there are vectors
    of_parts: "Future[list[Nearness]] | None"

    @property
    def _nearness_of_parts(self) -> "list[Nearness]":
        return self.of_parts.result() if self.of_parts else []

    def ranked(self) -> list[Ranked]:
        whole = self.nearness[0] if self.nearness else None
        return rank(self.notes, self.pool, self.query, self.now, self.keywords, whole)

    def confirmed(self, hits: list[Hit]) -> list[Hit]:
        """To an English model, any two texts in another script are alike, so words must agree."""
        if not _is_another_script(self.query.text):
            return hits
        plain = self._replace(nearness=[], of_parts=None)
        by_words = (
            _hits(plain.ranked(), self.query, self.now) + plain.by_trigger() + plain.by_part()
        )
        passed = {hit.note.key for hit in by_words if not hit.withheld}
        return [
            hit._replace(withheld=hit.withheld or "the model cannot read it, and few words agree")
            if hit.note.key not in passed and _is_another_script(hit.note.key_insight)
            else hit
            for hit in hits
        ]

    def by_trigger(self) -> list[Hit]:
        if self.query.error:
            return []
        db, near = self.notes.db, self.nearness + self._nearness_of_parts
        fit = triggers.triggered(db, self.pool, self.texts, self.sharing_words, near)
        found = self.notes.numbered(fit) if fit else []
        hits = [Hit(note, fit[note.number], {"trigger": fit[note.number]}) for note in found]
        return sorted(hits, key=lambda hit: (-hit.score, hit.note.file))

    def by_subject(self, ranked: list[Ranked], *, by_words: bool) -> list[Hit]:
        """`by_words` if the model's cosines mean nothing in another script."""
        if self.query.error:
            return []
        db = self.notes.db
        if by_words and _is_another_script(self.query.text) and subjects.filed(db, ranked):
            ranked = self._replace(nearness=[]).ranked()
        named = subjects.named(db, ranked)
        return [Hit(one.note, scoring.score(one.total), one.points | one.boosts) for one in named]

    def by_part(self) -> list[Hit]:
        """The short notes that would pass the gate if a part were the whole prompt."""
        hits = []
        for text, near in zip_longest(self.texts[1:], self._nearness_of_parts):
            said = set(stems(terms(text))) if self.short else set()
            if numbers := [n for n, shared in self.short.items() if is_telling(shared & said)]:
                keywords = Keywords(self.notes.db, text, text, self.keywords)
                query = self.query._replace(text=text)
                ranked = rank(self.notes, self.pool, query, self.now, keywords, near, numbers)
                hits += [hit for hit in _hits(ranked, query, self.now) if not hit.withheld]
        return sorted(hits, key=lambda hit: -hit.score)


def _short_and_alike(
    pool: Pool, keywords: Keywords, sharing: list[int]
) -> dict[int, frozenset[str]]:
    short = pool.short()
    overlaps = keywords.overlaps([number for number in sharing if number in short][:_FOR_PARTS])
    return {number: overlap.shared for number, overlap in overlaps.items() if overlap.telling}


def _with_passage(notes: Catalog, hit: Hit, query: Query) -> Hit:
    return (
        hit if hit.withheld else hit._replace(passage=excerpts.passage(notes, hit.note, query.text))
    )


def _is_another_script(text: str) -> bool:
    letters = [] if text.isascii() else [one for one in text if one.isalpha()]
    return 3 * sum(one > "\u036f" for one in letters) > len(letters)


def _is_indexed(notes: Catalog) -> bool:
    return has_table(notes.db, "search_notes")


def _hits(ranked: list[Ranked], query: Query, now: datetime) -> list[Hit]:
    return [
        Hit(one.note, scoring.score(one.total), one.points | one.boosts, reason)
        for one, reason in zip(ranked, gate.objections(ranked, query, now), strict=True)
    ]
