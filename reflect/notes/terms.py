"""Words as the keyword index sees them. Notes and queries go through the same steps."""

import re
import sqlite3
import unicodedata
from _thread import allocate_lock
from collections.abc import Sequence
from functools import cache

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by
    can could d did didn do does doesn doing don for from get had has have he her here him his how
    i if in into is isn it its just let like ll m me more my no not now of on once one only or
    other our out over please re s she should so some such t than that the their them then there
    these they this those to too up us ve very was we were what when where which while who why
    will with would you your""".split()  # noqa: SIM905
)

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts in which spaces do not part the words.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af]+"
)
_INDIC_WORD = "[\u0900-\u0963\u0966-\u0dff]+"  # `\w` lacks their vowel signs
_EMOJI = "[\U0001f300-\U0001faff]"
_WORD = r"[^\W_]+(?:(?<=\b[cf])(?:\+\+|#))?"  # `c++` and `f#` are words
_HUMP = r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)(?=[a-z]{2}))"  # a capital that starts a new part
_NAME = r"\b[^\W_]++(?:[-_.:]++[^\W_]++)++|\b[A-Za-z][a-z]*+[A-Z]\w*"
_LONGEST_NAME = 60
_MOST_REMEMBERED = 100_000

_stems: dict[str, str] = {}
_stemming = allocate_lock()  # `threading.Lock`, without an import that hooks would pay for


def words(text: str) -> list[str]:
    """Every word in order, without case or accents, and with `camelCase` taken apart."""
    text = re.sub(_HUMP, lambda capital: f" {capital[0]}", text)
    if text.isascii():
        return re.findall(_WORD, text.lower())
    text = _plain(text)
    if not any(map(_is_far_script, set(text))):
        return re.findall(_WORD, text)  # spares a hook the compiling of the wide ranges
    text = re.sub(_UNSPACED, lambda run: f" {' '.join(_pairs(run[0]))} ", text)
    return re.findall(f"{_UNSPACED}|{_INDIC_WORD}|{_EMOJI}|{_WORD}", text)


def names(text: str) -> list[str]:
    """Identifiers run together, so that `ADR-0042` or `recalc_tax` can match as a whole."""
    found = (name for name in re.findall(_NAME, text, re.ASCII) if len(name) <= _LONGEST_NAME)
    return re.sub("[-_.:]", "", " ".join(found)).lower().split()


def searchable(text: str) -> str:
    """The text as an index should hold it."""
    return " ".join([*words(text), *names(text)])


def terms(query: str) -> list[str]:
    """The words of a query that carry meaning, each once. If none does, all of them."""
    found = list(dict.fromkeys(words(query)))
    return [word for word in found if word not in STOP_WORDS] or found


def stems(found: Sequence[str]) -> list[str]:
    """Porter's stem of each English word, from the stemmer inside SQLite."""
    global _stems
    known = _stems = _stems if len(_stems) < _MOST_REMEMBERED else {}
    if new := [word for word in set(found).difference(known) if word.isascii() and word.isalpha()]:
        with _stemming:
            db = _stemmer()
            db.execute("INSERT INTO words VALUES (?)", [" ".join(new)])
            rows = db.execute("SELECT offset, term FROM stems").fetchall()
            db.rollback()
        known.update({new[at]: stem for at, stem in rows})
    return list(map(known.get, found, found))


@cache
def _stemmer() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute("CREATE VIRTUAL TABLE words USING fts5 (word, tokenize = 'porter ascii')")
    db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab (words, instance)")
    return db


def _plain(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("ł", "l").replace("ø", "o")


def _is_far_script(character: str) -> bool:
    return "\u0900" <= character < "\u1800" or character > "\u3040"


def _pairs(run: str) -> list[str]:
    """Overlapping pairs of characters stand in for words. Han characters are words alone too."""
    alone = [character for character in run if "\u3400" <= character <= "\u9fff"]
    return [run[at : at + 2] for at in range(len(run) - 1)] + alone or [run]
