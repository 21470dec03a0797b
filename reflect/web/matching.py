"""`match_score`: BM25 over the word counts that the cards projection keeps."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from reflect.notes.word_counts import COUNT_BITS, fingerprint, words
from reflect.web.card import Card

_K1, _B = 1.4, 0.6
_COUNT = np.uint64(2**COUNT_BITS - 1)
_MOST_COMPLETIONS = 8


class WordIndex:
    def __init__(self, db: sqlite3.Connection, cards: Sequence[Card]) -> None:
        stored = dict(db.execute("SELECT note, counts FROM card_words"))
        blobs = [stored.get(card.number, b"") for card in cards]
        packed = np.frombuffer(b"".join(blobs), dtype=np.uint64)
        rows = np.repeat(np.arange(len(cards), dtype=np.int32), [len(blob) // 8 for blob in blobs])
        lengths = np.bincount(rows, weights=(packed & _COUNT).astype(float), minlength=len(cards))
        mean = lengths.mean() if lengths.any() else 1
        self._damping = _K1 * (1 - _B + _B * lengths / mean)
        order = np.argsort(packed)
        self._packed, self._rows = packed[order], rows[order]
        headlines = Counter(words(" ".join(" ".join([c.title, *c.tags]) for c in cards)))
        self._headlines = [word for word, _ in headlines.most_common()]

    def scores(self, terms: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """One for each card; 0 if nothing matches. The words of a term count as one word."""
        scores = np.zeros(len(self._damping))
        for term in terms:
            counts = np.zeros_like(scores)
            for span in map(self._span, term):
                counts[self._rows[span]] += self._packed[span] & _COUNT
            rows = np.flatnonzero(counts)
            rarity = log(1 + (len(scores) - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts[rows] * (_K1 + 1) / (counts[rows] + self._damping[rows])
        return scores

    def completions(self, start: str) -> list[str]:
        """A half-typed word, and the commonest words of titles and tags that it may become."""
        longer = [word for word in self._headlines if word.startswith(start) and word != start]
        return [start, *longer[:_MOST_COMPLETIONS]]

    def _span(self, word: str) -> slice:
        first = np.uint64(fingerprint(word))
        return slice(
            self._packed.searchsorted(first), self._packed.searchsorted(first | _COUNT, "right")
        )
