"""`match_score`: BM25 over an index in memory, in which a change costs only its own words."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log

import numpy as np
from numpy.typing import NDArray

from reflect.web.card import Card
from reflect.web.words import words

_K1, _B = 1.4, 0.6
_HEADLINE_WEIGHT = 3
_MOST_COMPLETIONS = 8


@dataclass(frozen=True, eq=False)
class WordIndex:
    """An entry for each distinct word of each card, in the order of the words' hashes."""

    cards: Sequence[Card] = ()
    hashes: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    rows: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    counts: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))

    def updated(self, cards: Sequence[Card], body_of: Callable[[Card], str]) -> "WordIndex":
        """The index of `cards`. Only those that this one lacks are read."""
        unread = {card: row for row, card in enumerate(cards)}
        moved = np.array([unread.pop(card, -1) for card in self.cards], np.int32)[self.rows]
        kept = moved >= 0
        parts = [(self.hashes[kept], moved[kept], self.counts[kept])]
        parts += (_entries(card, row, body_of(card)) for card, row in unread.items())
        hashes, rows, counts = map(np.concatenate, zip(*parts, strict=True))
        # A stable sort is the quicker on what is nearly in order.
        order = np.argsort(hashes, kind="stable" if self.cards else "quicksort")
        return WordIndex(cards, hashes[order], rows[order], counts[order])

    def scores(self, terms: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """One for each card; 0 if nothing matches. The words of a term count as one word."""
        scores = np.zeros(len(self.cards))
        for term in terms:
            counts = np.zeros_like(scores)
            for span in map(self._span, term):
                counts[self.rows[span]] += self.counts[span]
            rows = np.flatnonzero(counts)
            rarity = log(1 + (len(scores) - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts[rows] * (_K1 + 1) / (counts[rows] + self._damping[rows])
        return scores

    def completions(self, start: str) -> list[str]:
        """A half-typed word, and the commonest words of titles and tags that it may become."""
        longer = [word for word in self._headlines if word.startswith(start) and word != start]
        return [start, *longer[:_MOST_COMPLETIONS]]

    def _span(self, word: str) -> slice:
        code = hash(word)
        return slice(self.hashes.searchsorted(code), self.hashes.searchsorted(code, "right"))

    @cached_property
    def _damping(self) -> NDArray[np.float64]:
        lengths = np.bincount(self.rows, weights=self.counts, minlength=len(self.cards))
        mean = lengths.mean() if lengths.any() else 1
        return np.asarray(_K1 * (1 - _B + _B * lengths / mean), np.float64)

    @cached_property
    def _headlines(self) -> list[str]:
        counts = Counter(word for card in self.cards for word in card.headline)
        return [word for word, _ in counts.most_common()]


def _entries(
    card: Card, row: int, body: str
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32]]:
    counts = Counter(card.headline * _HEADLINE_WEIGHT + words(body))
    return (
        np.fromiter(map(hash, counts), np.int64),
        np.full(len(counts), row, np.int32),
        np.fromiter(counts.values(), np.int32),
    )
