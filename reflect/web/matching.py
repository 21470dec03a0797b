"""`match_score`: BM25 over an index in memory, in which a change costs only its own words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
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
_ENTRY = np.dtype([("slot", np.int32), ("count", np.int32)])


@dataclass(frozen=True, eq=False)
class WordIndex:
    """An entry for each distinct word of each card, in the order of the words' hashes.

    Each card that was ever read has a slot. Entries in the slot of one that has gone are left in
    place and never looked at, which is far quicker than taking them out.
    """

    cards: Sequence[Card] = ()
    slots: Mapping[Card, int] = field(default_factory=dict)  # in the order of `cards`
    lengths: Sequence[int] = ()  # in words, by slot
    hashes: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    entries: NDArray[np.void] = field(default_factory=lambda: np.empty(0, _ENTRY))

    def updated(self, cards: Sequence[Card], body_of: Callable[[Card], str]) -> "WordIndex":
        """The index of `cards`. Only those that this one lacks are read."""
        slots, lengths = {}, list(self.lengths)
        new_hashes, new_entries = [self.hashes[:0]], [self.entries[:0]]
        for card in cards:
            slots[card] = self.slots.get(card, len(lengths))
            if card not in self.slots:
                counts = Counter(card.headline * _HEADLINE_WEIGHT + words(body_of(card)))
                lengths.append(counts.total())
                new_hashes.append(np.fromiter(map(hash, counts), np.int64))
                new_entries.append(_entries(slots[card], counts))
        hashes, entries = np.concatenate(new_hashes), np.concatenate(new_entries)
        order = np.argsort(hashes)
        places = self.hashes.searchsorted(hashes[order])
        return WordIndex(
            cards,
            slots,
            lengths,
            np.insert(self.hashes, places, hashes[order]),
            np.insert(self.entries, places, entries[order]),
        )

    def scores(self, terms: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """One for each card; 0 if nothing matches. The words of a term count as one word."""
        scores = np.zeros(len(self.cards))
        for counts in map(self._counts, terms):
            rows = np.flatnonzero(counts)
            rarity = log(1 + (len(scores) - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts[rows] * (_K1 + 1) / (counts[rows] + self._damping[rows])
        return scores

    def completions(self, start: str) -> list[str]:
        """A half-typed word, and the commonest words of titles and tags that it may become."""
        longer = [word for word in self._headlines if word.startswith(start) and word != start]
        return [start, *longer[:_MOST_COMPLETIONS]]

    def _counts(self, term: Sequence[str]) -> NDArray[np.float64]:
        """How often each card has any of these words."""
        by_slot = np.zeros(len(self.lengths))
        for code in map(hash, term):
            span = slice(self.hashes.searchsorted(code), self.hashes.searchsorted(code, "right"))
            by_slot[self.entries["slot"][span]] += self.entries["count"][span]
        return by_slot[self._slots_in_use]

    @cached_property
    def _slots_in_use(self) -> NDArray[np.intp]:
        return np.fromiter(self.slots.values(), np.intp)

    @cached_property
    def _damping(self) -> NDArray[np.float64]:
        lengths = np.array(self.lengths)[self._slots_in_use]
        mean = lengths.mean() if lengths.any() else 1
        return np.asarray(_K1 * (1 - _B + _B * lengths / mean), np.float64)

    @cached_property
    def _headlines(self) -> list[str]:
        counts = Counter(word for card in self.cards for word in card.headline)
        return [word for word, _ in counts.most_common()]


def _entries(slot: int, counts: Counter[str]) -> NDArray[np.void]:
    entries = np.empty(len(counts), _ENTRY)
    entries["slot"], entries["count"] = slot, list(counts.values())
    return entries
