"""The words of the browser's search, which unlike recall matches exactly and never stems."""

import re
import unicodedata
from array import array
from collections import Counter
from functools import lru_cache
from hashlib import blake2b

from reflect.notes.note import Note

COUNT_BITS = 16

_HEADLINE_WEIGHT = 3
_MOST = 2**COUNT_BITS - 1
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_RUN = re.compile(r"[\w./-]{2,}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def words(text: str) -> list[str]:
    """Runs of two or more letters, digits or `_./-`, without accents or a closing full stop.

    Scripts that put no spaces between words give every pair of characters.
    """
    text, pairs = text.casefold(), []
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _unaccented(run[0]), text)
        runs = _UNSPACED.findall(text)
        pairs = [run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))]
        text = _UNSPACED.sub(" ", text) if runs else text
    return [run.rstrip(".") or run for run in _RUN.findall(text)] + pairs


@lru_cache(maxsize=2**14)
def fingerprint(word: str) -> int:
    """A 64-bit number whose low bits are left free for a count."""
    return int.from_bytes(blake2b(word.encode(), digest_size=6).digest()) << COUNT_BITS


def packed_counts(note: Note) -> bytes:
    """One 64-bit number for each distinct word: its fingerprint plus its weighted count."""
    headline = words(" ".join([note.title, *note.tags]))
    counts = Counter(headline * _HEADLINE_WEIGHT + words(note.body))
    return array("Q", [fingerprint(w) + min(n, _MOST) for w, n in counts.items()]).tobytes()


@lru_cache(maxsize=256)
def _unaccented(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize(
        "NFC", "".join(c for c in apart if unicodedata.category(c)[0] != "M")
    )
