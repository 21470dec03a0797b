"""Two rules that are alike but for one value: "keep the retry limit at 3", then "at 5".

Whether both can hold depends on where the value stands. A limit has one value at a time, but
"error 401 is retried" and "error 503 is retried" speak of two things.
"""

import re
from typing import Literal, NamedTuple

from reflect.notes.choices import EXCLUSIVE
from reflect.notes.stance import DENIAL, content_words, stance_of, without_fillers

_Verdict = Literal["changed", "unsure"] | None
_Shape = Literal["figure", "code", "name", "word"]

_MOST_WORDS = 3  # of a value
_TOKEN = r"`[^`]+`|[#@~./]{0,12}\w+(?:(?:://|[-./:@'])\.?\w+)*[%/]?|[=,;]|\.(?!\S)"
# Each names the old value beside the new one, or only leads up to the news.
_ASIDES = (
    r"^(?:fyi|btw|update|correction|note|heads up|remember|sorry|oh)\b[,:]?",
    r"\bno longer \S+[,;] it(?:'s| is)\b",
    r"\b(?:from \S+(?: \S+)? (?=to )|instead of \S+(?: \S+)?$)",
    r", not \S+(?: \S+)?$",
)
_GIVES_A_VALUE = content_words(
    "keep set make change move rename raise lower bump increase reduce upgrade switch live"
)
_NUMBER = r"v?\d|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)$"

# These are matched against the words of its clause that come before a value.
_IS = r"(?:\b(?:is|are|be|\w+'re)|=)"
_ASSIGNED = (
    rf"(?:{_IS}(?: called| named)?|\b(?:set|make|change|move|rename|raise|lower|bump|switch).* to)$"
)
_CHOSEN = r"\b(?:uses?|using|prefers?|targets?|requires?|needs?|pin)(?: \w+)?$"
_CONDITION = r"\b(?:for|when|whenever|if|unless|during|without)\b(?!.*\b(?:is|are|use|at|to)\b)"
_MEASURED = (
    rf"(?:{_IS} (?:on )?\w+|\b(?:at|to|of|under|below|above|over|than|within|after|every"
    r"|least|most|on port|version))$"
)
_NUMBERED = r"\b(?:rfc|iso|pep|adr|ticket|issue|step|rule|migration)$"  # the figure is its name
_PLACED = (
    r"\b(?:(?:is|are)(?: stored| kept| written)?|lives?|go|goes|(?:put|store|keep)(?: \S+){1,4})"
    r" (?:in|at|under|to)$"
)
_RELATED = r"\b(?:in|on|at|to|by|with|via|from|against|under|into|as)$"
_IDENTITY = (
    r"\b(?:default|primary|current|name|region|hostname|owner|lead|manager|maintainer|contact)\b"
)
# And these against the words that follow it.
_PREDICATE = r"(?:\S+ ){0,2}(?:is|are|means?|must|should|has|have|needs?|runs|uses|fails)\b"
_HOLDS_A_ROLE = r"owns|maintains|leads|manages|is (?:the|our|in charge|responsible)\b"
_UNIT = r"(?:times|spaces|char\w*|columns|lines|seconds|minutes|hours|days|workers|threads)\b"
# A thing can be in several states at once, but has one name or place.
_STATE = (
    r"\w{3,}(?:ed|ing|ble|ly|ful|ous|ive|less)|slow|fast|down|up|flaky|busy|full|empty|public|"
    r"private|ready|green|red|broken|fine|safe|free|open|old|new|big|small|read-only|gone|back|"
    r"wrong|right|(?:in)?correct|(?:in)?valid|null|none|unknown|unset|stale|o(?:n|ff)line|dead|"
    r"stuck|behind|ahead|out|off|good|bad|different|faster|slower|quiet|idle|clean|dirty|done"
)


class _Slot(NamedTuple):
    """A value, and the rest of its clause in lower case."""

    before: str
    value: list[str]
    after: str

    @property
    def shape(self) -> _Shape:
        first = self.value[0]
        if re.match(_NUMBER, first.lower()):
            return "figure"
        if not first.isalpha():
            return "code"
        return "name" if first[0].isupper() else "word"

    @property
    def preposition(self) -> str:
        """Of its value, leaving out the "to" of "has moved to"."""
        found = not self.follows(_ASSIGNED) and re.search(_RELATED, self.before)
        return found[0] if found else ""

    @property
    def is_state(self) -> bool:
        return self.before.endswith((" a", " an")) or bool(re.fullmatch(_STATE, self.value[0]))

    def follows(self, *patterns: str) -> bool:
        return any(re.search(pattern, self.before) for pattern in patterns)


def other_value(older: str, newer: str) -> _Verdict:
    """None unless they differ in just one value, of a kind that there may be only one of."""
    if stance_of(newer).adds or not content_words(older) & content_words(newer):
        return None
    if slots := _slots(older, newer):
        return _judge(*slots, newer)
    # Where one sentence of several is outdated, the rest may still hold.
    sentences = re.split(r"(?<=[.;]) ", without_fillers(older))
    parts = (_slots(sentence, newer) for sentence in sentences if sentences[1:])
    return _unsure_if(any(_judge(*slots, newer) == "changed" for slots in parts if slots))


def differ_in_one_place(one: str, other: str) -> bool:
    """As "run ruff before a push" and "run mypy before a push" do."""
    return _slots(one, other) is not None


def _judge(old: _Slot, new: _Slot, newer: str) -> _Verdict:
    if old.follows(_CONDITION, _NUMBERED):
        return None
    stance = stance_of(newer)
    changes = stance.changes or bool(content_words(" ".join(old.value)) & stance.refuses)
    if old.follows(DENIAL):
        return _unsure_if(old.shape == new.shape == "figure")
    if re.match(_HOLDS_A_ROLE, old.after) and not old.before:
        return "changed" if changes or old.after.startswith("is ") else "unsure"
    if re.match(_PREDICATE, old.after):
        return None  # it is the subject
    declared = bool(re.search(r"(?i)from now on|going forward", newer))
    if _exclude_each_other(old, new):
        is_plain = changes or declared or old.follows(_ASSIGNED, _CHOSEN)
        return "changed" if is_plain else "unsure"
    if old.is_state or new.is_state:
        return None
    if old.shape == new.shape == "figure":
        is_measure = old.follows(_ASSIGNED, _CHOSEN, _MEASURED) or re.match(_UNIT, old.after)
        return "changed" if is_measure or changes else "unsure"
    return _other_name(old, new, changes=changes, declared=declared)


def _other_name(old: _Slot, new: _Slot, *, changes: bool, declared: bool) -> _Verdict:
    is_assigned, is_alike = old.follows(_ASSIGNED), old.shape == new.shape
    is_moved = new.follows(_ASSIGNED) and new.before.endswith(" to")
    may_describe = new.shape == "word" and not is_alike  # "is Bazel", then "is now hermetic"
    if (old.preposition != new.preposition or may_describe) and not is_moved:
        return _unsure_if(changes and new.follows(_ASSIGNED))
    if changes and (is_assigned or is_moved or (old.preposition and is_alike)):
        return "changed"
    if is_alike and is_assigned and (old.shape == "code" or old.follows(_IDENTITY)):
        return "changed"
    if is_alike and old.shape == "code":
        if old.follows(_PLACED) or (declared and old.preposition in ("with", "via")):
            return "changed"
        return _unsure_if(old.preposition or changes)
    return _unsure_if(is_assigned or (is_alike and (changes or (declared and old.shape == "name"))))


def _unsure_if(may_replace: object) -> _Verdict:
    return "unsure" if may_replace else None


def _exclude_each_other(old: _Slot, new: _Slot) -> bool:
    values = {" ".join(slot.value).lower().strip("`") for slot in (old, new)}
    return any(values <= {*group.split()} for group in EXCLUSIVE)


def _slots(older: str, newer: str) -> tuple[_Slot, _Slot] | None:
    old, new = _tokens(older), _tokens(newer)
    shared = {*map(_meaning, old)} & {*map(_meaning, new)}
    denials = {bool(re.search(DENIAL, " ".join(tokens).lower())) for tokens in (old, new)}
    if not any(shared) or len(denials) > 1:
        return None
    one, other = _slot(old, shared), _slot(new, shared)
    return (one, other) if one and other else None


def _slot(tokens: list[str], shared: set[str]) -> _Slot | None:
    """The one run of words that the other rule lacks."""
    own = [at for at, token in enumerate(tokens) if _meaning(token) not in ("", *shared)]
    if not own or own[-1] - own[0] >= min(len(own), _MOST_WORDS):
        return None
    start, end = own[0], own[-1] + 1
    before = re.split(r"(?:^| )[,;.](?: |$)", " ".join(tokens[:start]).lower())[-1]
    before = re.sub(r" (?:the|our|now|always)\b", "", f" {before}").strip()
    return _Slot(before, tokens[start:end], " ".join(tokens[end:]).lower())


def _tokens(rule: str) -> list[str]:
    text = without_fillers(rule).strip(" .!")
    for aside in _ASIDES:
        text = re.sub(aside, " ", text, flags=re.IGNORECASE)
    return re.findall(_TOKEN, text)


def _meaning(token: str) -> str:
    """Empty for a word that says nothing of what a rule is about. A path is one word."""
    plain = token.lower().strip("`")
    if re.search(r"\w[-./:@ ]+\w", plain) or re.match(_NUMBER, plain):
        return plain
    words = content_words(plain) - _GIVES_A_VALUE
    return " ".join(sorted(words))
