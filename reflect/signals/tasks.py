"""Tell a limit on the task in hand from a rule that outlasts it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reflect.signals.prose import Sentence
from reflect.signals.wording import context, rules

if TYPE_CHECKING:
    from reflect.signals.bans import Stance

_LONGEST_MESSAGE = 800  # beyond it, a message is a specification or was pasted
_LONGEST_SENTENCE = 400  # the work of judging it grows with the square of what it names
_EVERYDAY = ("git commit", "git push", "gh pr create", "gh pr merge")
# One file that is written by hand, as opposed to a folder, a setting or something generated.
_ONE_SOURCE_FILE = (
    r"(?!.*(?:gen|schema|CHANGELOG|\.pb\.|\.min\.|\.d\.))(?:(?:cat|head|tail|rm|git rm) )?[^* ]*"
    r"\.(?:py|[jt]sx?|go|rs|rb|java|kt|swift|c|cpp|cs|php|vue|css|html|md)"
)


def sets_a_task(sentence: Sentence) -> bool:
    point = context.PREAMBLES.strip(sentence.words)
    if context.COMMISSIONS.opens(point):
        return True
    return bool(context.TASKS.opens(point)) and not rules.ABSOLUTES.opens(point)


def limits_the_task(sentences: Sequence[Sentence], number: int) -> bool:
    """Plainly so: "Review this diff. Never modify any files.", or any "Rules:" that follow."""
    sentence, so_far = sentences[number], sentences[: number + 1]
    if context.LASTING.find(sentence.words):
        return False
    if context.HOLDS.find(sentence.words) and any(map(sets_a_task, sentences)):
        return True
    task = next((at for at, one in enumerate(so_far) if sets_a_task(one)), len(so_far))
    return any(context.TERMS.find(one.words) for one in so_far[task:])


def may_limit_the_task(sentences: Sequence[Sentence], number: int) -> bool:
    """However absolute its words, it may only specify the work that the message asks for."""
    if sum(len(sentence.text) for sentence in sentences) > _LONGEST_MESSAGE:
        return True
    sentence, earlier = sentences[number], sentences[:number]
    behaviour = context.BEHAVIOURS.opens(sentence.words)
    if any(
        context.COMMISSIONS.opens(one.words)
        or (behaviour and rules.ORDERS.opens(one.words))
        or (one.text.endswith(":") and context.ONE_TASK.find(one.words))
        for one in earlier
    ):
        return True
    tacked_on = context.PROHIBITIONS.find(sentence.words)  # "fix the typo, but don't touch it"
    has_task = any(map(sets_a_task, sentences[: number + bool(tacked_on)]))
    if not has_task or context.HABITUAL.find(sentence.words):
        return False
    # An option or a substitute shows a way of working. Any other ban may fence in this task.
    stances = _stances(sentence)
    banned = [name for one in stances if one.verdict == "banned" for name in one.names]
    has_substitute = any(one.verdict in ("chosen", "prescribed") for one in stances)
    return not has_substitute and any(" -" not in name for name in banned)


def is_lasting_ban(sentence: Sentence) -> bool:
    """With no "never" to say so. "Don't push" and "don't touch cart.py" mean "not now"."""
    verdicts = ("banned", "chosen") if "only" in sentence.words else ("banned",)
    banned = [name for one in _stances(sentence) if one.verdict in verdicts for name in one.names]
    if context.HABITUAL.find(sentence.words):
        return bool(banned)
    return not all(name in _EVERYDAY or re.fullmatch(_ONE_SOURCE_FILE, name) for name in banned)


def _stances(sentence: Sentence) -> list["Stance"]:
    from reflect.signals.bans import stances_in  # most prompts never get this far

    return stances_in(sentence.text) if len(sentence.text) <= _LONGEST_SENTENCE else []
