"""What a rule does, what it refuses and where, read from its wording.

"In tests, use fakes instead of mocks" does {fake}, refuses {mock} and has the setting {test}.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from reflect.notes.choices import RIVALS, SPELLINGS
from reflect.notes.terms import STOP_WORDS

Words = frozenset[str]  # stems
_Part = Literal["does", "refuses", "setting"]

_LONGEST = 1000
_WORD = r"\w+(?:\.\d+)*[+#]*"  # `3.11` and `c++` are words
_CLAUSE_END = r"[,;:!?()—]|\.(?!\w)| - | but "

# These say nothing of what to do.
_FILLERS = (
    r"from now on|going forward|change of plans?",
    r"(?:don't|do not|never) forget(?: to)?|remember(?: to| that)?|make sure(?: to)?",
    r"(?:need|have|want|decided) to",
    r"(?:in|for|on|across) (?:this|the|our) (?:repo|repository|project|codebase)",
    r"that's (?:wrong|not right)|i (?:said|told you)(?: to)?|(?:no|nope|stop|wait)(?= ?[,.!])",
    r"(?:because|since|so that|otherwise)\b[^.;]*",  # a reason, to the end of its sentence
)
# Each of these says "not A, use B" in other words.
_PARAPHRASES = {
    r"\b(?:switch|mov|migrat|chang)(?:e|ed|ing)?(?: from ([^.,;]{1,60}?))? to\b": r", not \1, use",
    r"\breplaced? ([^.,;]{1,60}?) (?:with|by)\b": r", not \1, use",
    r"\b(prefer\b[^.,;]{1,80}?) over\b": r"\1, not",
}
DENIAL = (
    r"\b(?:instead of|rather than|no longer|\w+n't|dont|cannot|not|never|no|avoid|stop|dropped)\b"
)
_AUXILIARY_LAST = r"\b(?:is|are|be|must|should) $"
_CHOICE = r"\b(?:us(?:e|es|ed|ing)|prefer|go with|stick (?:to|with))\b"
_CHANGE = (
    r"\b(?:instead|no longer|any ?more|(?<!^)(?<!for )(?<!right )now(?! on)|mov(?:ed|ing)"
    r"|(?:switch|migrat)(?:e|ed|ing)?(?= to| from)|changed(?= to| from)"
    r"|switched|migrated|renamed)\b"
)
_ADDITION = r"\b(?:also|too|as well|in addition)\b"
# Both open the setting. Only the second kind is part of it: "before" and "after" differ.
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

    def without(self, words: Words) -> "Stance":
        return self._replace(
            does=self.does - words, refuses=self.refuses - words, setting=self.setting - words
        )


class Choice(NamedTuple):
    """Rivals of which a project takes one, such as npm and pnpm."""

    rivals: Words
    purpose: Words  # what they are for, which goes without saying


@lru_cache(maxsize=4096)
def stance_of(rule: str) -> Stance:
    said, plain = " ".join(rule[:_LONGEST].lower().split()), without_fillers(rule).lower()
    for wording, paraphrase in _PARAPHRASES.items():
        plain = re.sub(wording, paraphrase, plain)
    parts: dict[_Part, set[str]] = {"does": set(), "refuses": set(), "setting": set()}
    for clause in re.split(_CLAUSE_END, plain):
        for part, word in _parts_of(clause):
            parts[part].add(word)
    does, refuses, setting = map(frozenset, parts.values())
    return Stance(
        does=does,
        refuses=refuses - does,
        setting=setting - does - refuses,
        chooses=bool(re.search(_CHOICE, plain)),
        changes=bool(re.search(_CHANGE, said)),
        adds=bool(re.search(_ADDITION, said)),
    )


def without_fillers(rule: str) -> str:
    said = " ".join(rule[:_LONGEST].replace("’", "'").split())
    return re.sub(rf"(?i)\b(?:{'|'.join(_FILLERS)})", " ", said)


@lru_cache(maxsize=2**15)
def content_words(text: str) -> Words:
    words = re.findall(_WORD, text.lower())
    return frozenset(_stem(word) for word in words if word not in _IGNORED)


def overlap(one: Words, other: Words) -> float:
    """The share of the smaller set that the larger has too."""
    return len(one & other) / max(1, min(len(one), len(other)))


def likeness(one: Words, other: Words) -> float:
    """The share of all their words that both have."""
    return len(one & other) / max(1, len(one | other))


def choices_in(words: Words) -> list[Choice]:
    return [choice for choice in _choices() if choice.rivals & words]


def with_rivals(words: Words) -> Words:
    """These words, and what could be chosen in their place."""
    return words.union(*(choice.rivals for choice in choices_in(words)))


@cache
def _choices() -> list[Choice]:
    return [Choice(content_words(rivals), content_words(purpose)) for rivals, purpose in RIVALS]


def _parts_of(clause: str) -> Iterator[tuple[_Part, str]]:
    """Whatever follows a denial is refused."""
    first, *denied = re.split(DENIAL, clause)
    # In "rates are not cached" the subject is denied along with the verb.
    subject_denied = denied and re.search(_AUXILIARY_LAST, first)
    yield from _with_settings(first, "refuses" if subject_denied else "does")
    for piece in denied:
        yield from _with_settings(piece, "refuses")


def _with_settings(piece: str, action: _Part) -> Iterator[tuple[_Part, str]]:
    """A setting runs from its preposition to the next verb of choice: "in tests use fakes"."""
    in_setting = False
    for word in re.findall(_WORD, piece):
        if word in _WHERE or word in _WHEN:
            in_setting = True
        elif word in ("use", "prefer"):
            in_setting = False
        elif word == "always" and in_setting:  # a new order, even after a denial
            in_setting, action = False, "does"
        if word in _WHEN or not (word in _IGNORED or word in _WHERE):
            yield "setting" if in_setting else action, _stem(word)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    """Cruder than the index's stemmer, which would make "generate" and "general" one word."""
    word = SPELLINGS.get(word, word)
    if not word.isalpha():
        return word
    word = re.sub(r"(?<=..)ies$", "y", word)  # queries
    word = re.sub(r"(?<=...)(?:ing|ed|(?<!s)s)$", "", word)  # caching, cached, caches
    return re.sub(r"(?<=..)([^aeiou])\1$|(?<=...)e$", r"\1", word)  # committ(ed), cache
