"""Whether two rules say the same, or cannot both hold, judged by their wording alone.

Retiring a true note is worse than keeping a stale one, so whatever is not plain is `unsure`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from reflect.notes.choices import RIVALS, SPELLINGS
from reflect.notes.terms import STOP_WORDS

Verdict = Literal["same", "negated", "changed", "unsure", "unrelated"]
Words = frozenset[str]

_LONGEST = 1000
_WORD = r"\w+(?:\.\d+)*[+#]*"
_FILLER = r"""(?x)\b(?:
    from\ now\ on | going\ forward | (?:don't|do\ not|never)\ forget(?:\ to)? | make\ sure(?:\ to)?
  | remember(?:\ to|\ that)? | (?:need|have|want|decided)\ to | change\ of\ plans?
  | (?:in|for|on|across)\ (?:this|the|our)\ (?:repo|repository|project|codebase)
  | that's\ (?:wrong|not\ right) | i\ (?:said|told\ you)(?:\ to)?
  | (?:no|nope|stop|wait)(?=\ ?[,.!])
)"""
_REASON = r"\b(?:because|since|so that|otherwise)\b[^.;]*"
_MOVED = r"\b(?:switch|mov|migrat|chang)(?:e|ed|ing)?(?: from ([^.,;]{1,60}?))? to\b"
_DENIAL = (
    r"\b(?:instead of|rather than|no longer|\w+n't|dont|cannot|not|never|no|avoid|stop|dropped)\b"
)
_CHOICE = r"\b(?:us(?:e|es|ed|ing)|prefer|go with|stick (?:to|with))\b"
_CHANGE = r"\b(?:instead|switch\w*|mov(?:ed|ing)|migrat\w+|no longer|any ?more|now(?! on))\b"
_ADDITION = r"\b(?:also|too|as well|in addition)\b"
# Each opens the circumstances of a rule. Those that carry meaning are kept as words.
_WHERE = frozenset(("for", "in", "on", "when", "as", "to", "at", "with", "inside", "if", "from"))
_WHEN = frozenset(("before", "after", "without", "unless", "until", "outside", "except"))
_IGNORED = STOP_WORDS | {
    *("always", "must", "ever", "every", "actually", "instead", "anymore", "ok", "okay", "rule"),
    *("use", "uses", "used", "using", "prefer", "stick", "go", "ll", "re", "ve", "decision"),
}


class Stance(NamedTuple):
    does: Words
    refuses: Words
    setting: Words  # where, when or what for
    chooses: bool  # "use X"
    changes: bool  # "instead", "now"
    adds: bool  # "also"

    @property
    def words(self) -> Words:
        return self.does | self.refuses | self.setting


@lru_cache(maxsize=2**15)
def content_words(text: str) -> Words:
    words = re.findall(_WORD, text.lower())
    return frozenset(_stem(word) for word in words if word not in _IGNORED)


def with_rivals(words: Words) -> Words:
    """These words, and what could be chosen in their place."""
    return words.union(*(members for members, _ in _families() if members & words))


def overlap(one: Words, other: Words) -> float:
    """The share of the smaller set that the larger has too."""
    return len(one & other) / max(1, min(len(one), len(other)))


def compare(older: str, newer: str) -> Verdict:
    old, new, rivals = _side_by_side(older, newer)
    if not (old.words and new.words):
        return "unrelated"
    if _restates(old, new, rivals):
        return "same"
    return _negation(old, new, rivals) or _other_choice(old, new, rivals) or "unrelated"


def are_apart(older: str, newer: str) -> bool:
    """Whether each rule names circumstances of its own."""
    old, new, _ = _side_by_side(older, newer)
    return _apart(old, new)


def _apart(old: Stance, new: Stance) -> bool:
    return bool(old.setting and new.setting) and not old.setting & new.setting


def _side_by_side(older: str, newer: str) -> tuple[Stance, Stance, Words]:
    """Both stances without what their kind of choice implies, and the rivals in that choice."""
    old, new = stance(older), stance(newer)
    families = [pair for pair in _families() if pair[0] & old.words and pair[0] & new.words]
    implied = frozenset().union(*(purpose for _, purpose in families))
    rivals = frozenset().union(*(members for members, _ in families))
    return _without(old, implied), _without(new, implied), rivals


@lru_cache(maxsize=4096)
def stance(statement: str) -> Stance:
    text = " ".join(statement[:_LONGEST].lower().replace("’", "'").split())
    changes, adds = (bool(re.search(cue, text)) for cue in (_CHANGE, _ADDITION))
    text = re.sub(_REASON, "", re.sub(_FILLER, " ", text))
    text = re.sub(_MOVED, lambda move: f", not {move[1] or ''}, use", text)
    text = re.sub(r"\breplaced? ([^.,;]{1,60}?) (?:with|by)\b", r", not \1, use", text)
    text = re.sub(r"\b(prefer\b[^.,;]{1,80}?) over\b", r"\1, not", text)
    parts: dict[str, set[str]] = {"does": set(), "refuses": set(), "setting": set()}
    for clause in re.split(r"[,;:!?()—]|\.(?!\w)| - | but ", text):
        for part, word in _sorted_words(clause):
            parts[part].add(word)
    does, refuses, setting = map(frozenset, parts.values())
    chooses = bool(re.search(_CHOICE, text))
    return Stance(does, refuses - does, setting - does - refuses, chooses, changes, adds)


def _sorted_words(clause: str) -> Iterator[tuple[str, str]]:
    """Each word, with the part of a stance that it belongs to."""
    pieces = re.split(_DENIAL, clause)
    # In "rates are not cached" the subject is denied along with the verb.
    passive = len(pieces) > 1 and re.search(r"\b(?:is|are|be|must|should) $", pieces[0])
    for number, piece in enumerate(pieces):
        main = part = "refuses" if number or passive else "does"
        for word in re.findall(_WORD, piece):
            if word in _WHERE or word in _WHEN:
                part = "setting"
            elif word in ("use", "always", "prefer"):
                part = main = "does" if word == "always" and part == "setting" else main
            if word in _WHEN or (word not in _IGNORED and word not in _WHERE):
                yield part, _stem(word)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    word = SPELLINGS.get(word, word)
    if not word.isalpha():
        return word
    word = re.sub(r"(?<=..)ies$", "y", word)
    word = re.sub(r"(?<=...)(?:ing|ed|(?<!s)s)$", "", word)
    return re.sub(r"(?<=..)([^aeiou])\1$|(?<=...)e$", r"\1", word)


@lru_cache(maxsize=1)
def _families() -> list[tuple[Words, Words]]:
    return [(content_words(members), content_words(purpose)) for members, purpose in RIVALS]


def _without(rule: Stance, words: Words) -> Stance:
    return rule._replace(
        does=rule.does - words, refuses=rule.refuses - words, setting=rule.setting - words
    )


def _restates(old: Stance, new: Stance, rivals: Words) -> bool:
    """A choice rules out its rivals anyway, so "use pnpm, not npm" restates "use pnpm"."""
    if (old.does, old.setting) != (new.does, new.setting):
        return False
    if old.does & rivals:
        return new.refuses <= old.refuses | rivals
    return new.refuses <= old.refuses if old.does else new.refuses == old.refuses


def _negation(old: Stance, new: Stance, rivals: Words) -> Verdict | None:
    """One does what the other refuses. A narrower rule may only be an exception."""
    if _apart(old, new):
        return None
    opposed = ((old.does, new.refuses), (old.refuses, new.does))
    if any(one and one == other for one, other in opposed):
        nothing_lost = old.does | old.refuses <= new.words | rivals
        replaced = bool(old.does and new.does) and new.changes and not old.setting
        covered = new.setting == old.setting or not new.setting or replaced
        return "negated" if nothing_lost and covered else "unsure"
    if any(overlap(*pair) == 1 and _alike(*pair) >= 0.5 for pair in opposed):
        return "unsure"
    return None


def _other_choice(old: Stance, new: Stance, rivals: Words) -> Verdict | None:
    """Each picks something else for the same purpose."""
    if new.adds:
        return None
    before, after = (rule.does | rule.setting for rule in (old, new))
    if before & rivals and after & rivals and not before & after & rivals:
        rest, new_rest = old.words - rivals, new.words - rivals
        if rest == new_rest or _alike(rest, new_rest) >= 0.75:
            return "changed"
        plain = old.does <= rivals and new.does <= rivals and not (old.setting and new.setting)
        return "unsure" if plain or overlap(rest, new_rest) >= 0.6 else None
    one_purpose = old.chooses and new.chooses and old.setting and old.setting == new.setting
    if one_purpose and old.does and new.does and not old.does & new.does:
        return "changed" if new.changes else "unsure"
    figures = {word for word in old.words ^ new.words if word[0].isdigit()}
    only_figures_differ = len(figures) == 2 and figures == old.words ^ new.words
    return "unsure" if only_figures_differ and len(old.words & new.words) >= 2 else None


def _alike(one: Words, other: Words) -> float:
    return len(one & other) / max(1, len(one | other))
