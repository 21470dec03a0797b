"""Shortlist notes roughly by each arm, weigh the shortlist closely, and put it in order."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from reflect.notes import terms
from reflect.projections.catalog import Catalog, StoredNote
from reflect.recall import scoring
from reflect.recall.keywords import Keywords, Overlap
from reflect.recall.periods import Period, period_in
from reflect.recall.pool import Pool
from reflect.recall.query import Query
from reflect.recall.triggers import triggers_of

if TYPE_CHECKING:
    from reflect.recall.meaning import Nearness

TOP = 3  # the places that near-duplicates may not fill
RELATED = 0.25  # a cosine below this is noise

_LONGLIST = 80
_SHORTLIST = 16
_FAVOURED = 10  # further places for the asking project's notes, and for those of a named period
_KEYWORD_SHARE = 0.3  # in the shortlist's order, the best BM25 is worth this much cosine
_ALIKE = 0.75  # the share of their words that near-duplicates have in common


class Ranked(NamedTuple):
    note: StoredNote
    overlap: Overlap
    evidence: scoring.Evidence
    points: dict[str, float]
    boosts: dict[str, float]
    has_triggers: bool = False
    repeats: str = ""  # the id of a better note that says the same

    @property
    def strength(self) -> float:
        """What the gate goes by."""
        return sum(self.points.values())

    @property
    def total(self) -> float:
        """What the order goes by."""
        return self.strength + sum(self.boosts.values())


def rank(
    notes: Catalog,
    pool: Pool,
    query: Query,
    now: datetime,
    keywords: Keywords,
    nearness: "Nearness | None",
    numbers: Sequence[int] = (),
) -> list[Ranked]:
    """Of these `numbers`, or else of a shortlist, those that bear on the query, best first."""
    period = period_in(query.text, now.date())
    numbers = numbers or _shortlist(pool, query, period, keywords.rough, nearness)
    overlaps, plainness = keywords.overlaps(numbers), keywords.plainness
    ranked, triggered = [], triggers_of(notes.db, numbers)
    for note in notes.numbered(numbers):
        overlap, cosine = overlaps[note.number], nearness.of(note.number) if nearness else None
        found = scoring.evidence(overlap, cosine, plainness, pool.size)
        weights = scoring.KEYWORDS_ALONE if cosine is None else scoring.WITH_MEANING
        points = scoring.points(found, weights)
        # The gate discounts a match in the title, but that must not lower the note's place.
        boosts = scoring.boosts(note, overlap, query, period, now) | {"title": -points["recounted"]}
        by_date_alone = period and not keywords.has_topic and period.holds(note.created)
        if overlap.shared or found.meaning > RELATED or by_date_alone:
            ranked.append(Ranked(note, overlap, found, points, boosts, note.number in triggered))
    # Ties go to the newer note, and then by name, so that every machine gives one order.
    ranked.sort(key=lambda one: (one.total, one.note.created, one.note.file), reverse=True)
    return _varied(ranked)


def _shortlist(
    pool: Pool,
    query: Query,
    period: Period | None,
    bm25: dict[int, float],
    nearness: "Nearness | None",
) -> list[int]:
    most = _SHORTLIST + query.limit
    order = list(bm25)
    if nearness:
        order = _blend(pool, max(most, _LONGLIST), bm25, nearness) + order
    chosen = pool.first(most, dict.fromkeys(order))
    if query.here and (own := pool.own()):
        chosen += pool.first(_FAVOURED, (number for number in order if number in own))
    if period:
        then = dict.fromkeys(pool.during(period))
        matching = dict.fromkeys(number for number in order if number in then)
        chosen += pool.first(max(_FAVOURED, query.limit), matching | then)
    return chosen


def _blend(pool: Pool, most: int, bm25: dict[int, float], nearness: "Nearness") -> list[int]:
    """The best of both arms, in one rough order."""
    nearest = pool.first(most, nearness.nearest())
    best_bm25 = next(iter(bm25.values()), 1.0)
    best_cosine = (nearness.of(nearest[0]) if nearest else None) or 0.0

    def worth(number: int) -> float:
        share, cosine = bm25.get(number, 0) / best_bm25, nearness.of(number)
        return _KEYWORD_SHARE * share + (share * best_cosine if cosine is None else cosine)

    return sorted({*pool.first(most, bm25), *nearest}, key=worth, reverse=True)


def _varied(ranked: list[Ranked]) -> list[Ranked]:
    """Move near-duplicates of the best notes to just below the top three."""
    top: list[tuple[Ranked, set[str]]] = []
    repeats: list[Ranked] = []
    for one in ranked:
        if len(top) == TOP:
            break
        words = set(one.overlap.text.split())
        if original := next((o for o, its in top if _repeats(one, words, o, its)), None):
            # One figure or name apart, two rules are two: this one only gives up its place.
            is_same = terms.words(one.note.key_insight) == terms.words(original.note.key_insight)
            repeats.append(one._replace(repeats=original.note.id) if is_same else one)
        else:
            top.append((one, words))
    lowered = [
        one._replace(boosts=one.boosts | {"duplicate": min(top[-1][0].total - one.total, 0)})
        for one in repeats
    ]
    return [*(one for one, _ in top), *lowered, *ranked[len(top) + len(repeats) :]]


def _repeats(one: Ranked, words: set[str], better: Ranked, its_words: set[str]) -> bool:
    """A note keeps its place if it has news, or a word that was asked for, or is ours."""
    return (
        len(words & its_words) >= _ALIKE * len(words | its_words)
        and (one.note.created <= better.note.created or one.overlap.text == better.overlap.text)
        and one.overlap.shared <= better.overlap.shared
        and one.boosts["project"] <= better.boosts["project"]
        and one.boosts["date"] <= better.boosts["date"]
    )
