"""How near each note's best passage is to a query, from vectors held in memory."""

import json
import sqlite3
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property
from math import isnan

import numpy as np
from numpy.typing import NDArray

from reflect.events.database import connect_to_read
from reflect.home import Home
from reflect.models.embedder import BUILT_IN, Embedder

Slots = NDArray[np.int32]

_BLOCK = 4096
_UNRELATED = (
    "Water the tomatoes twice a week in summer.",
    "The compiler rejects this generic type.",
    "Who won the cup final?",
    "Invoices are due within thirty days.",
    "Restart the proxy after renewing its certificate.",
)
_NEW_VECTORS = "SELECT rowid, hash, vector FROM vectors WHERE +model = ? AND rowid > ? ORDER BY 1"
_PASSAGES = "SELECT note, hash FROM passages WHERE note IN (SELECT value FROM json_each(?))"


class Nearness:
    """One query's cosines. A note that still lacks a vector has none."""

    def __init__(self, by_number: NDArray[np.float64]) -> None:
        self._by_number = by_number

    def of(self, number: int) -> float | None:
        cosine: float = self._by_number.item(number)
        return None if isnan(cosine) else cosine

    def nearest(self) -> Iterable[int]:
        known = np.flatnonzero(~np.isnan(self._by_number))
        return map(int, known[np.argsort(-self._by_number[known])])


class Meanings:
    """Each distinct passage has a slot. A refresh reads only the notes and vectors that are new."""

    def __init__(self, home: Home, model: Embedder) -> None:
        self._home, self._model = home, model
        self._worker = ThreadPoolExecutor(1)
        self._slots: dict[str, int] = {}
        self._blocks: list[tuple[Slots, NDArray[np.float32]]] = []
        self._last_vector = (0, "")
        self._checkpoint: object = None
        self._notes: dict[int, tuple[str, list[int]]] = {}  # each one's text hash and slots
        self._numbers = np.empty(0, np.int64)  # the notes, in order
        self._in_order: Slots = np.empty(0, np.int32)  # their passages
        self._starts = np.empty(0, np.int64)  # where each note's passages begin
        self._complete = False  # a query has found that every passage has its vector

    def refresh(self, db: sqlite3.Connection) -> None:
        self._read_notes(db)
        if self._complete:
            return
        with suppress(sqlite3.DatabaseError):  # the next embedding run mends the cache
            if cache := connect_to_read(self._home.vectors):
                with closing(cache):
                    self._read_vectors(cache)

    def nearness(self, text: str) -> Future[Nearness | None]:
        """Worked out on another core, while the caller looks up keywords."""
        return self._worker.submit(self._nearness, text)

    def _nearness(self, text: str) -> Nearness | None:
        if not self._blocks or not self._notes:
            return None
        asked = self._model.embed([text])[0]
        cosines = np.full(len(self._slots), np.nan, np.float32)
        for slots, vectors in self._blocks:
            cosines[slots] = vectors @ asked
        best = np.full(self._numbers[-1] + 1, np.nan)
        best[self._numbers] = np.maximum.reduceat(cosines[self._in_order], self._starts)
        self._complete = not np.isnan(best[self._numbers]).any()
        return Nearness((best - self._chance) / (1 - self._chance))

    @cached_property
    def _chance(self) -> float:
        """Some models give unrelated texts a cosine of 0.7; the weights expect one near 0."""
        if self._model.name == BUILT_IN:
            return 0.0
        vectors = self._model.embed(_UNRELATED)
        return min(float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean()), 0.95)

    def _read_notes(self, db: sqlite3.Connection) -> None:
        checkpoint = db.execute("SELECT event FROM checkpoints WHERE name = 'search'").fetchone()
        if checkpoint == self._checkpoint:
            return
        texts = dict(db.execute("SELECT note, text_hash FROM search_notes"))
        kept = {n: known for n, known in self._notes.items() if texts.get(n) == known[0]}
        if not len(kept) == len(texts) == len(self._notes):
            for number, hash in db.execute(_PASSAGES, [json.dumps([*texts.keys() - kept.keys()])]):
                kept.setdefault(number, (texts[number], []))[1].append(self._slot(hash))
            self._notes = kept
            self._lay_out()
        self._checkpoint = checkpoint

    def _lay_out(self) -> None:
        self._complete = False
        numbers = sorted(self._notes)
        slots = [self._notes[number][1] for number in numbers]
        self._numbers = np.array(numbers, np.int64)
        self._in_order = np.array([slot for own in slots for slot in own], np.int32)
        self._starts = np.cumsum([0, *map(len, slots)])[:-1]

    def _read_vectors(self, cache: sqlite3.Connection) -> None:
        row, hash = self._last_vector
        if cache.execute("SELECT hash FROM vectors WHERE rowid = ?", [row]).fetchone() != (hash,):
            self._blocks, row = [], 0  # the cache was pruned or made anew
        rows = cache.execute(_NEW_VECTORS, [self._model.name, row])
        while block := rows.fetchmany(_BLOCK):
            slots = np.array([self._slot(hash) for _, hash, _ in block], np.int32)
            vectors = np.frombuffer(b"".join(vector for *_, vector in block), np.float32)
            self._blocks.append((slots, vectors.reshape(len(block), -1)))
            self._last_vector = block[-1][:2]

    def _slot(self, hash: str) -> int:
        return self._slots.setdefault(hash, len(self._slots))
