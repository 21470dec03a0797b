"""Whether two rules say the same, or cannot both hold, judged by their wording alone.

Retiring a true note is worse than keeping a stale one, so whatever is not plain is `unsure`.
"""

import re
from typing import Literal, NamedTuple

from reflect.notes.stance import (
    Stance,
    Words,
    choices_in,
    likeness,
    overlap,
    stance_of,
    without_fillers,
)
from reflect.notes.values import other_value

Verdict = Literal["same", "negated", "changed", "unsure", "unrelated"]
OPPOSED = ("negated", "changed")  # the verdicts on two rules that plainly cannot both hold

_MAYBE_OPPOSED = 0.5  # the likeness of what one does and the other refuses
_SAME_CIRCUMSTANCES = 0.75  # the likeness of all that two rules say besides their choice
_LIKE_CIRCUMSTANCES = 0.6  # and its overlap
# What changes a rule by its order alone: figures, the steps of a path, and a direction.
_ORDERED = r"\d+|\b\w++(?=/)|(?<=/)\w+|\bfrom \w+ to\b"


class _Pair(NamedTuple):
    old: Stance
    new: Stance
    rivals: Words  # of the choices that both speak of
    texts: tuple[str, str]

    @property
    def apart(self) -> bool:
        old, new = self.old.setting, self.new.setting
        return bool(old and new) and not old & new


def compare(older: str, newer: str) -> Verdict:
    pair = _pair(older, newer)
    if not (pair.old.words and pair.new.words):
        return "unrelated"
    judges = (_restatement, _negation, _rival_choice, _other_choice, _other_value)
    for judge in judges:
        if verdict := judge(pair):
            return verdict
    return "unrelated"


def are_apart(older: str, newer: str) -> bool:
    """Whether each rule names a setting of its own."""
    return _pair(older, newer).apart


def _pair(older: str, newer: str) -> _Pair:
    """Next to "use npm", "use pnpm to install packages" says no more than "use pnpm"."""
    old, new = stance_of(older), stance_of(newer)
    shared = [choice for choice in choices_in(old.words) if choice.rivals & new.words]
    implied = frozenset().union(*(choice.purpose for choice in shared))
    rivals = frozenset().union(*(choice.rivals for choice in shared))
    return _Pair(old.without(implied), new.without(implied), rivals, (older, newer))


# Each judge gives a verdict, or None to leave the pair to the next.


def _restatement(pair: _Pair) -> Verdict | None:
    """A choice rules out its rivals anyway, so "use pnpm, not npm" restates "use pnpm"."""
    old, new, rivals, _ = pair
    if (old.does, old.setting) != (new.does, new.setting):
        return None
    order, new_order = (re.findall(_ORDERED, without_fillers(text).lower()) for text in pair.texts)
    if order != new_order and old.refuses == new.refuses:
        return _other_value(pair) or "unsure"
    if not old.does:
        return "same" if new.refuses == old.refuses else None
    ruled_out = old.refuses | rivals if old.does & rivals else old.refuses
    return "same" if new.refuses <= ruled_out else None


def _negation(pair: _Pair) -> Verdict | None:
    """One does what the other refuses: "cache rates", then "never cache rates"."""
    if pair.apart:
        return None
    opposites = ((pair.old.does, pair.new.refuses), (pair.old.refuses, pair.new.does))
    if any(one and one == other for one, other in opposites):
        return "negated" if _leaves_nothing(pair) else "unsure"
    for one, other in opposites:  # "run tests", then "never run slow tests"
        if overlap(one, other) == 1 and likeness(one, other) >= _MAYBE_OPPOSED:
            return "unsure"
    return None


def _leaves_nothing(pair: _Pair) -> bool:
    """The newer speaks to all that the older says, and is no mere exception to it."""
    old, new, rivals, _ = pair
    answers_all = old.does | old.refuses <= new.words | rivals
    as_wide = not new.setting or new.setting == old.setting
    replaces = bool(old.does and new.does) and new.changes and not old.setting
    return answers_all and (as_wide or replaces)


def _rival_choice(pair: _Pair) -> Verdict | None:
    """Each takes another of the known rivals: "use npm", then "use yarn"."""
    old, new, rivals, _ = pair
    before, after = (old.does | old.setting) & rivals, (new.does | new.setting) & rivals
    if new.adds or not (before and after) or before & after:
        return None
    rest, new_rest = old.words - rivals, new.words - rivals
    if rest == new_rest or likeness(rest, new_rest) >= _SAME_CIRCUMSTANCES:
        return "changed"
    only_choose = old.does | new.does <= rivals and not (old.setting and new.setting)
    if only_choose or overlap(rest, new_rest) >= _LIKE_CIRCUMSTANCES:
        return "unsure"
    return "unrelated"


def _other_choice(pair: _Pair) -> Verdict | None:
    """Each uses something else for one purpose: "Stripe for payments", "Adyen for payments"."""
    old, new = pair.old, pair.new
    one_purpose = old.chooses and new.chooses and old.setting and old.setting == new.setting
    if new.adds or not (one_purpose and old.does and new.does) or old.does & new.does:
        return None
    return "changed" if new.changes else "unsure"


def _other_value(pair: _Pair) -> Verdict | None:
    return other_value(*pair.texts)
