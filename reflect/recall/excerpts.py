"""Which part of a long note, or which of a file's many rules, the words at hand are about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import sqrt

from reflect.notes.terms import stems, terms
from reflect.notes.units import units_of
from reflect.projections.catalog import Catalog, StoredNote
from reflect.recall.everyday import everyday
from reflect.secrets import mask
from reflect.text import decode, one_line

_SHORT = 400  # characters; such a note is said whole already
_LONGEST = 800
_CLEARLY = 1.25  # how much better than the note's own lesson a passage has to fit
_MOST_TERMS = 60
_STRETCH = 8000


def passage(notes: Catalog, note: StoredNote, query: str) -> str:
    """With its heading; or "" if the note's own lesson fits the query as well."""
    text = decode(notes.revision(note).content)
    is_rule = text.startswith("---") and "\napplies: " in text.partition("\n---")[0]
    if len(text) <= _SHORT or is_rule:
        return ""
    text = _masked_part(text, query).lstrip()
    found = [*_passages(text.partition("\n---")[2] if text.startswith("---") else text, note.title)]
    lesson, *others = fits(query, [note.key_insight, *(own for own, _ in found)], known=note.title)
    best = max(range(len(found)), key=others.__getitem__, default=None)
    if best is None or others[best] <= _CLEARLY * lesson:
        return ""
    return one_line(" ".join(found[best]), _LONGEST)


def _masked_part(text: str, query: str) -> str:
    """All of it, or of a huge note the stretch that fits best: a hook has no time for more.

    Masking starts from the top, as a passage may lie inside a private span or a key.
    """
    if len(text) <= 4 * _STRETCH:
        return mask(text)
    starts = range(0, len(text), _STRETCH // 2)
    fit = fits(query, [text[start : start + _STRETCH] for start in starts])
    end = text.find("\n", starts[fit.index(max(fit))] + _STRETCH)
    text = text[:end] if end > 0 else text
    if len(part := mask(text, 5 * _STRETCH)) <= 2 * _STRETCH:
        return part
    part = part[-2 * _STRETCH :].partition("\n")[2]
    starts_in_code = (text.count("```") - part.count("```")) % 2
    return "```\n" * starts_in_code + part


def _passages(body: str, title: str) -> Iterator[tuple[str, str]]:
    """Each with the paragraph after it, if any: what fits is often a symptom, and that the cure."""
    units = [*units_of(body)]
    for unit, following in pairwise([*units, *units[:1]]):
        heading = "".join(f"{name}: " for name in unit.headings[-1:] if name not in title)
        if len(unit.text) > _LONGEST:
            yield from ((heading + line, "") for line in unit.written.split("\n"))
            continue
        goes_on = following is not units[0] and following.headings == unit.headings
        is_short = len(unit.text) + len(following.text) <= _SHORT
        yield heading + unit.text, following.text * (goes_on and is_short and not unit.is_entry)


def fits(query: str, texts: Sequence[str], *, known: str = "") -> list[float]:
    """How much of the query each text holds. A word that many hold, or `known` does, tells little.

    Stems are looked for as they stand, since stemming every text would slow the prompt hook.
    """
    asked = dict.fromkeys(stems(terms(query)[:_MOST_TERMS]))
    starts = {
        s: s.removesuffix("i") if len(s) > 3 else s for s in asked if len(s) > 2 or not s.isascii()
    }
    held = [[s for s, start in starts.items() if start in text] for text in map(str.lower, texts)]
    holders = Counter(stem for some in held for stem in some)
    is_weak = {s: s in everyday() or starts[s] in known.lower() for s in holders}
    return [sum((0.4 if is_weak[s] else 1) / sqrt(holders[s]) for s in some) for some in held]
