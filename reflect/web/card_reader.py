"""Reading the cards projection, over and over."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reflect.clock import stamp
from reflect.notes.layout import FOLDERS, Place
from reflect.web.card import Card

_ROWS = """SELECT key, id, file, place, retired, expires, stem, card
           FROM notes JOIN cards ON note = number ORDER BY id != stem, file"""

Row = tuple[Any, ...]  # the first fields of a `Card`, then the others as JSON


class CardReader:
    """Keeps the cards that have not changed, with all that they have worked out."""

    def __init__(self, kb: Path) -> None:
        self._folders = {place: f"{kb}/{folder}" for place, folder in FOLDERS.items()}
        self._cards: dict[Row, Card] = {}
        self._file_times: dict[str, float | None] = {}  # by key, for notes that name no date

    def read(self, db: sqlite3.Connection) -> list[Card]:
        """Every note that has a file, in file-name order."""
        rows = _with_unique_ids(db.execute(_ROWS))
        self._cards = {row: self._unchanged(row) or self._load(row) for row in rows}
        return sorted(self._cards.values(), key=lambda card: card.file)

    def _unchanged(self, row: Row) -> Card | None:
        card = self._cards.get(row)
        if card and card.key in self._file_times:
            return card if self._file_times[card.key] == self._time(card.place, card.file) else None
        return card

    def _load(self, row: Row) -> Card:
        card = Card(*row[:-1], **json.loads(row[-1]))
        self._file_times.pop(card.key, None)
        if not card.date:
            time = self._file_times[card.key] = self._time(card.place, card.file)
            card.date = "" if time is None else stamp(datetime.fromtimestamp(time, UTC))[:19]
        card.learned = card.learned or (stamp(card.moment, "seconds") if card.moment else "")
        return card

    def _time(self, place: Place, file: str) -> float | None:
        with suppress(OSError, KeyError):  # the team's notes are in no folder of ours
            return os.stat(f"{self._folders[place]}/{file}").st_mtime  # noqa: PTH116
        return None


def _with_unique_ids(rows: Iterable[Row]) -> Iterator[Row]:
    """Of notes that claim one id, the first keeps it and the others go by their file names."""
    taken = set()
    for key, id, file, place, retired, expires, stem, card in rows:
        name = next(name for name in (id, stem, key) if (place, name) not in taken)
        taken.add((place, name))
        yield key, name, file, place, retired, expires, card
