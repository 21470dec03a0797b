"""The words of the browser's search, which unlike recall matches exactly and never stems."""

import re
import unicodedata
from array import array
from collections import Counter
from hashlib import blake2b

from reflect.notes.note import Note

COUNT_BITS = 16

_HEADLINE_WEIGHT = 3
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUNS = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[./-])++)")


def words(text: str) -> list[str]:
    """Runs of two or more letters, digits or `_./-`, without accents or a closing full stop.

    Scripts that put no spaces between words give every pair of characters.
    """
    found = []
    for unspaced, run in _RUNS.findall(_folded(text)):
        if unspaced:
            found += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
        elif len(run) > 1:
            found.append(run.rstrip(".") or run)
    return found


def fingerprint(word: str) -> int:
    """A 64-bit number whose low bits are left free for a count."""
    return int.from_bytes(blake2b(word.encode(), digest_size=6).digest()) << COUNT_BITS


def packed_counts(note: Note) -> bytes:
    """One 64-bit number for each distinct word: its fingerprint plus its weighted count."""
    headline = words(" ".join([note.title, *note.tags]))
    counts = Counter(headline * _HEADLINE_WEIGHT + words(note.body))
    most = 2**COUNT_BITS - 1
    return array("Q", [fingerprint(w) + min(n, most) for w, n in counts.items()]).tobytes()


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text.casefold())
    marks = {ord(c): None for c in set(apart) if unicodedata.category(c).startswith("M")}
    return unicodedata.normalize("NFC", apart.translate(marks))
