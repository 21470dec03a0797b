"""Reading the cards projection, over and over."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reflect.clock import stamp
from reflect.notes.layout import FOLDERS, Place
from reflect.web.card import Card

_ROWS = """SELECT key, id, stem, file, place, retired, expires, card
           FROM notes JOIN cards ON note = number ORDER BY id != stem, file"""


class Row(NamedTuple):
    key: str
    id: str
    stem: str
    file: str
    place: Place
    retired: str
    expires: str | None
    card: str  # the other fields of a `Card`, as JSON


class CardReader:
    """Keeps the cards that have not changed, with all that they have worked out."""

    def __init__(self, kb: Path) -> None:
        self._kb = kb
        self._cards: dict[Row, Card] = {}

    def read(self, db: sqlite3.Connection, touched: Collection[str] | None) -> list[Card]:
        """Every note that has a file, in file-name order.

        A file's time dates a note that names no date, so the files at `touched` paths are looked
        at again. None means every path.
        """
        files = {path.rpartition("/")[2] for path in touched or ()}
        cards = {}
        for row in _with_unique_ids(map(Row._make, db.execute(_ROWS))):
            known = self._cards.get(row)
            in_doubt = touched is None or row.file in files
            cards[row] = known if known and not in_doubt else self._load(row, known)
        self._cards = cards
        return sorted(cards.values(), key=lambda card: card.file)

    def _load(self, row: Row, known: Card | None) -> Card:
        stated = json.loads(row.card)
        stated["date"] = stated["date"] or self._file_time(row)
        if known and known.date == stated["date"]:
            return known
        card = Card(row.key, row.id, row.file, row.place, row.retired, row.expires, **stated)
        card.learned = card.learned or (stamp(card.moment, "seconds") if card.moment else "")
        return card

    def _file_time(self, row: Row) -> str:
        try:
            modified = (self._kb / FOLDERS[row.place] / row.file).stat().st_mtime
        except (OSError, KeyError):  # the team's notes are in no folder of ours
            return ""
        return stamp(datetime.fromtimestamp(modified, UTC))[:19]


def _with_unique_ids(rows: Iterable[Row]) -> Iterator[Row]:
    """Of notes that claim one id, the first keeps it and the others go by their file names."""
    taken = set()
    for row in rows:
        unique = row
        if (row.place, row.id) in taken:
            unique = row._replace(id=row.key if (row.place, row.stem) in taken else row.stem)
        taken.add((row.place, unique.id))
        yield unique
