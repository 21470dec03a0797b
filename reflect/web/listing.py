"""Finding, filtering, sorting and counting cards, in SQL."""

import json
import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from reflect.clock import stamp
from reflect.errors import BadInput, NotFound
from reflect.notes.layout import FOLDERS, Place, stem_of
from reflect.projections.catalog import Catalog
from reflect.scope import APPLIES, LIMITED, LIVE, Here, bindings, status_of
from reflect.web.card import CONFIDENCE_WEIGHTS, HALF_LIFE_DAYS, UNREADABLE_AGE_DAYS, Card

ALL_PLACES = ("documents", "archived", "forgotten", "team")
_MOST_RELATED = 6
_MOST_ANSWERS = 100

_AMONG = "note IN (SELECT value FROM json_each(:among))"
_DATE = "coalesce(nullif(date, ''), file_time(cards.place, cards.file))"
# A lower confidence counts as so many days of age, which orders notes as `browse_score` does.
_HANDICAPS = " ".join(
    f"WHEN '{name}' THEN {-HALF_LIFE_DAYS * math.log2(weight)}"
    for name, weight in CONFIDENCE_WEIGHTS.items()
)
_AGE = f"max(0, CAST(julianday(:now) - julianday({_DATE}) AS INTEGER))"
_ORDERS = {
    "file": "file",
    "newest": "learned DESC, note DESC",
    "title": "title_order, file",
    "score": f"""coalesce({_AGE}, {UNREADABLE_AGE_DAYS}) + CASE confidence {_HANDICAPS} END,
                 learned DESC, file""",
}
# Of notes that claim one id, the first keeps it and the others go by their file names.
_UNIQUE_ID = """CASE
    WHEN key = (SELECT key FROM notes AS rival WHERE rival.id = notes.id
                AND rival.place = notes.place ORDER BY id != stem, file) THEN id
    WHEN stem IN (SELECT id FROM notes AS rival WHERE rival.id = notes.stem) THEN key
    ELSE stem END"""
_CARDS = f"""SELECT note, key, {_UNIQUE_ID}, notes.file, notes.place, retired, expires, only_in,
                    {_DATE}, learned, superseded_by, card
             FROM cards JOIN card_faces USING (note) JOIN notes ON number = note WHERE {_AMONG}"""


@dataclass(frozen=True)
class Edition:
    """What holds until a note changes."""

    file_times: Mapping[str, float]  # by path; they date the notes that name no date
    answers: dict[object, list[Any]] = field(default_factory=dict)
    searches: dict[object, dict[int, float]] = field(default_factory=dict)  # the latest alone

    def file_time(self, place: Place, file: str) -> str:
        seconds = self.file_times.get(f"{FOLDERS.get(place)}/{file}")
        return "" if seconds is None else stamp(datetime.fromtimestamp(seconds, UTC))[:19]


class Listing:
    """Notes go by their numbers until `cards` reads them. `among=None` means `documents/`."""

    def __init__(self, db: sqlite3.Connection, edition: Edition, now: datetime) -> None:
        self._db, self._answers, self._minute = db, edition.answers, stamp(now)[:16]
        self._named: dict[object, Card | None] = {}
        self.searches = edition.searches
        db.create_function("file_time", 2, edition.file_time, deterministic=True)

    def cards(self, numbers: Sequence[int]) -> list[Card]:
        rows = self._db.execute(_CARDS, {"among": json.dumps(numbers)})
        found = {row[0]: Card(*row, **json.loads(rest)) for *row, rest in rows}
        return [found[number] for number in numbers if number in found]

    def find(self, name: str, *places: str) -> Card:
        """The note with exactly this id, key or file name, in the first place that has one."""
        if card := self._first(name, places or ["documents"]):
            return card
        raise NotFound("not found")

    def anywhere(self, name: str, *places: str) -> Card | None:
        if (name, places) not in self._named:
            self._named[name, places] = self._first(name, places or ALL_PLACES)
        return self._named[name, places]

    def in_places(self, *places: str) -> list[int]:
        query = "SELECT note FROM cards WHERE place IN (SELECT value FROM json_each(:places))"
        return self._numbers(f"{query} ORDER BY file", places=places)

    def matching(
        self, filters: Collection[tuple[str, str]], sort: str, among: Sequence[int] | None = None
    ) -> list[int]:
        """The notes that have every one of these facets' values."""
        if sort not in _ORDERS:
            raise BadInput("sort must be file, newest, score or title")
        having = """note IN (
            SELECT note FROM json_each(:filters) AS wanted CROSS JOIN facets
            ON name = json_extract(wanted.value, '$[0]')
            AND facets.value = json_extract(wanted.value, '$[1]')
            GROUP BY note HAVING count(*) = json_array_length(:filters))"""
        query = f"""SELECT note FROM cards WHERE {_within(among)} AND {having if filters else 1}
                    ORDER BY {_ORDERS[sort]}"""
        now = self._minute if sort == "score" else ""
        return self._numbers(query, filters=list(filters), among=among, now=now)

    def counts(self, facet: str, among: Sequence[int] | None = None) -> list[tuple[str, int]]:
        """A facet's values, the commonest first."""
        query = f"""SELECT value, count(*) FROM facets WHERE name = :facet
                    AND {_counted(among)}
                    GROUP BY value ORDER BY 2 DESC, value"""
        return self._ask(query, facet=facet, among=among)

    def scopes(self) -> dict[str, int]:
        """How many live notes hold only in each scope."""
        query = """SELECT only_in, count(*) FROM search_notes
                   WHERE only_in != '' AND retired = '' GROUP BY 1"""
        return dict(self._ask(query))

    def applying(self, here: Here, now: datetime, most: int) -> tuple[int, list[int]]:
        """How many notes may be delivered here, and the newest of them."""
        values = bindings(here, now.replace(second=0, microsecond=0))
        barred = f"SELECT note FROM search_notes WHERE {LIMITED} AND NOT ({LIVE} AND {APPLIES})"
        count = f"SELECT (SELECT count(*) FROM cards) - count(*) FROM ({barred})"
        newest = f"""SELECT note FROM cards WHERE note NOT IN ({barred})
                     ORDER BY {_ORDERS["newest"]} LIMIT :most"""
        return self._numbers(count, **values)[0], self._numbers(newest, most=most, **values)

    def with_entities(self) -> int:
        query = """SELECT count(*) FROM notes WHERE place = 'documents'
                   AND number IN (SELECT note FROM facets WHERE name = 'entity')"""
        return self._numbers(query)[0]

    def statuses(self, now: datetime) -> Counter[str]:
        rows = self._ask("SELECT retired, expires FROM notes WHERE place = 'documents'")
        return Counter(status_of(retired, expires, now) for retired, expires in rows)

    def months(self) -> dict[str, int]:
        query = """SELECT substr(learned, 1, 7) AS month, count(*) FROM cards
                    WHERE place = 'documents' GROUP BY month ORDER BY month"""
        return {month: count for month, count in self._ask(query) if month}

    def mentioning(self, entities: Sequence[str]) -> list[int]:
        """The notes that name most of these entities, and then the best scored."""
        query = f"""SELECT note FROM facets JOIN cards USING (note)
                    WHERE name = 'entity' AND place = 'documents'
                    AND value IN (SELECT value FROM json_each(:names))
                    GROUP BY note ORDER BY count(*) DESC, {_ORDERS["score"]}"""
        return self._numbers(query, names=entities, now=self._minute)

    def mentions(self, entities: Sequence[str]) -> list[list[str]]:
        """For each note that names several of these entities, which ones."""
        query = """SELECT json_group_array(value) FROM facets JOIN cards USING (note)
                   WHERE name = 'entity' AND place = 'documents'
                   AND value IN (SELECT value FROM json_each(:names))
                   GROUP BY +note HAVING count(*) > 1"""
        return [json.loads(names) for (names,) in self._ask(query, names=entities)]

    def related(self, card: Card) -> list[tuple[Card, int]]:
        """A tag in common counts 3, an entity 1, and replacing or being replaced 10."""
        query = """SELECT note, sum(points) FROM (
                       SELECT other.note, iif(name = 'tag', 3, 1) AS points
                       FROM facets AS own CROSS JOIN facets AS other USING (name, value)
                       WHERE own.note = :note AND name IN ('tag', 'entity')
                       UNION ALL SELECT DISTINCT value, 10 FROM json_each(:linked)
                   ) JOIN cards USING (note) WHERE place = 'documents' AND note != :note
                   GROUP BY note ORDER BY 2 DESC, title_order LIMIT :most"""
        called = self._db.execute("SELECT name FROM note_names WHERE key = ?", [card.key])
        names = {card.key, card.file, *(name for (name,) in called)}
        older = [other for other in self._superseded(names) if self.successor(other) == card]
        linked = [other.number for other in (*older, self.successor(card)) if other]
        points = dict(self._ask(query, note=card.number, linked=linked, most=_MOST_RELATED))
        return [(other, points[other.number]) for other in self.cards(list(points))]

    def successor(self, card: Card) -> Card | None:
        name = card.superseded_by
        linked = Catalog(self._db).linked(name) if name else []  # it may have been renamed since
        return self.anywhere(linked[0].key if linked else name) if name else None

    def chains(self) -> list[list[Card]]:
        """Each current note, followed by all that it replaced, directly or not."""
        successors = {card: self.successor(card) for card in self._superseded()}
        replaced = defaultdict(list)
        for card, newer in successors.items():
            replaced[newer].append(card)
        superseded = [card for card in successors if card.place == "documents"]
        tips = [card for card in replaced if card and not card.superseded_by]
        dangling = [card for card in superseded if not successors[card]]
        chains: list[list[Card]] = []
        seen: set[Card] = set()
        for tip in (*tips, *dangling, *superseded):  # the last are left only by a cycle
            chain = [] if tip in seen else [tip]
            for card in chain:  # it grows as we go
                seen.add(card)
                chain += [older for older in replaced.get(card, []) if older not in seen]
            chains += [chain] if chain else []
        return sorted(chains, key=lambda chain: chain[0].learned, reverse=True)

    def _superseded(self, by: Collection[str] | None = None) -> list[Card]:
        query = "SELECT note, superseded_by FROM cards WHERE superseded_by > '' ORDER BY file"
        return self.cards([note for note, name in self._ask(query) if by is None or name in by])

    def _first(self, name: str, places: Sequence[str]) -> Card | None:
        """An id goes before another note's file name."""
        query = """SELECT number, place FROM notes
                   WHERE id = ?1 OR stem = ?1 OR key = ?1 OR stem = ?2 AND file = ?1
                   ORDER BY id != ?1, id != stem, file"""
        found = self._db.execute(query, [name, stem_of(name)]).fetchall()
        numbers = [number for wanted in places for number, place in found if place == wanted]
        return next(iter(self.cards(numbers[:1])), None)

    def _numbers(self, query: str, **values: object) -> list[int]:
        return [number for (number,) in self._ask(query, **values)]

    def _ask(self, query: str, **values: object) -> list[Any]:
        """A query over every note runs once for an edition, so that paging through it is quick."""
        bound = {k: json.dumps(v) if isinstance(v, list | tuple) else v for k, v in values.items()}
        asked = (query, *bound.values())
        if (rows := self._answers.get(asked)) is None:
            if len(self._answers) > _MOST_ANSWERS:
                self._answers.clear()
            rows = self._answers[asked] = self._db.execute(query, bound).fetchall()
        return rows


def _counted(among: Sequence[int] | None) -> str:
    elsewhere = "+note NOT IN (SELECT note FROM cards WHERE place != 'documents')"
    return elsewhere if among is None else f"+{_AMONG}"


def _within(among: Sequence[int] | None) -> str:
    return "place = 'documents'" if among is None else _AMONG
