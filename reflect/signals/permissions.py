"""Read the person's answer to a request for permission."""

from typing import NamedTuple

from reflect.signals.cues import holds_everywhere
from reflect.signals.phrases import find
from reflect.signals.prose import sentences_in
from reflect.signals.rule_wording import NOT_AN_ORDER, ONE_TASK, PLACE

_MOST_WORDS = 30  # a longer sentence is the next task

# Answers to a request for permission, in the order in which they are tried.
_IT = "allow|approve|run|do|permit"
_WHERE = "for|in|on|under|inside"
_DECISIONS = {
    "deny-always": (
        f"^ never ever? {_IT}|again",
        f"^ no|nope|deny ,? never {NOT_AN_ORDER}",
        "^ no|nope|deny ,? never $",
        "^ never $",
        "^ always deny|refuse|reject|block",
        "^ deny|refuse|reject|block .. always|forever|permanently",
        f"^ do not ever {_IT}",
        f"^ do not {_IT} .. again",
    ),
    "allow-always": (
        "^ always allow|approve|permit|ok|okay|fine",
        "^ allow|approve .. always",
        "^ yes|yeah|yep|sure|ok ,? always $",
        f"you can|may always {_IT}",
        "is always ok|okay|fine|allowed",
        "do not ask me? .. again",
        "never ask me? .. again",
        "no need to ask me? $",
        "no need to ask me? again|anymore|next|permission|first",
        "^ stop asking me? $",
        "^ stop asking me? about|for? this|that|it|permission",
    ),
    "allow-scoped": (
        f"^ yes|yeah|yep|sure|ok ,? but? only {_WHERE}",
        f"^ yes|yeah|yep|sure|ok ,? .. ,? but only {_WHERE}",
        f"^ allow|approve .. ,? but? only {_WHERE}|when|if",
        "^ only allow|approve",
        "^ only for|in|under|inside .. $",
        f"^ allow|approve .. for|in this|the {PLACE}|folder|directory",
    ),
    "allow-once": ("^ yes|yeah|yep|y|sure|ok|okay|allow|approve|approved|proceed", "^ go ahead"),
    "deny-once": ("^ no|nope|n|deny|denied|cancel|refuse|reject", "^ not now|this"),
}


class Decision(NamedTuple):
    kind: str
    cue: str
    everywhere: bool
    explicit: bool  # it speaks of permission, so it is not the answer to some other question

    @property
    def durable(self) -> bool:
        return not self.kind.endswith("-once")


def find_decision(text: str) -> Decision | None:
    """Only the opening of a message can be the answer."""
    opening = [sentence for sentence in sentences_in(text)[:2] if not sentence.asks]
    words = [word for sentence in opening for word in (*sentence.words, ",")]
    if len(words) > _MOST_WORDS:
        return None
    limited = find(ONE_TASK, words)
    explicit = bool(find(("allow|allowed|approve|permit|permission|deny",), words))
    for kind, phrases in _DECISIONS.items():
        decision = Decision(kind, find(phrases, words), holds_everywhere(words), explicit)
        if decision.cue and not (decision.durable and limited):
            return decision
    return None
