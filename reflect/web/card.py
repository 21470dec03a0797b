"""One note as the browser shows it."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from reflect.clock import parse_time, stamp
from reflect.notes.layout import FOLDERS, Place, stem_of

CONFIDENCE_WEIGHTS = {"high": 1.0, "medium": 0.7, "low": 0.4, "unknown": 0.55}
HALF_LIFE_DAYS = 180
UNREADABLE_AGE_DAYS = 365

_TAG_BONUS = 0.5
_LISTED = ("id", "key", "file", "title", "confidence", "type", "scope", "project", "tags", "date",
           "learned", "superseded_by", "provenance", "key_insight", "summary", "agent",
           "entity_names", "word_count")  # fmt: skip


@dataclass(eq=False)
class Card:
    number: int
    key: str
    id: str  # unique among the notes of its place
    file: str
    place: Place
    retired: str
    expires: str | None
    title: str
    confidence: str
    type: str
    scope: str
    project: str
    tags: list[str]
    date: str
    learned: str  # `date` as a UTC time, but it also reads the keys that other tools write
    superseded_by: str | None
    provenance: Any
    key_insight: str | None
    summary: str
    agent: Any
    entities: list[list[str]]  # name and type
    word_count: int

    @cached_property
    def entity_names(self) -> list[str]:
        return list(dict.fromkeys(name.lower() for name, _ in self.entities))

    @cached_property
    def moment(self) -> datetime | None:
        return parse_time(self.date)

    def status(self, now: datetime) -> str:
        return self.retired or (
            "expired" if self.expires and self.expires <= stamp(now) else "live"
        )

    def browse_score(self, now: datetime, words: frozenset[str] = frozenset()) -> float:
        age = max(0, (now - self.moment).days) if self.moment else UNREADABLE_AGE_DAYS
        overlap = 1 + _TAG_BONUS * len(words.intersection(map(str.lower, self.tags)))
        recency: float = 0.5 ** (age / HALF_LIFE_DAYS)
        return round(CONFIDENCE_WEIGHTS[self.confidence] * recency * overlap, 3)

    def listed(self, now: datetime, words: frozenset[str] = frozenset()) -> dict[str, Any]:
        """The API's Memory."""
        return self.pick(*_LISTED) | {
            "status": self.status(now),
            "entity_count": len(self.entity_names),
            "browse_score": self.browse_score(now, words),
        }

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


def load_cards(db: sqlite3.Connection, kb: Path) -> list[Card]:
    """Every note that has a file, in file-name order."""
    rows = db.execute(
        """SELECT number, key, id, file, place, retired, expires, card
           FROM notes JOIN cards ON note = number ORDER BY file"""
    )
    cards = [Card(*row[:-1], **json.loads(row[-1])) for row in rows]
    for card in cards:
        card.date = card.date or _modified(f"{kb}/{FOLDERS[card.place]}/{card.file}")
        card.learned = card.learned or (stamp(card.moment, "seconds") if card.moment else "")
    _tell_twins_apart(cards)
    return cards


def _modified(path: str) -> str:
    with suppress(OSError):
        return stamp(datetime.fromtimestamp(Path(path).stat().st_mtime, UTC))[:19]
    return ""


def _tell_twins_apart(cards: list[Card]) -> None:
    """Of notes that claim one id, the first keeps it and the others go by their file names."""
    taken = set()
    for card in sorted(cards, key=lambda card: card.id != stem_of(card.file)):
        names = (card.id, stem_of(card.file), card.key)
        card.id = next(name for name in names if (card.place, name) not in taken)
        taken.add((card.place, card.id))
