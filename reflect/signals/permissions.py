"""Read the person's answer to a request for permission."""

from typing import NamedTuple

from reflect.signals import wording
from reflect.signals.cues import holds_everywhere
from reflect.signals.phrases import find
from reflect.signals.prose import sentences_in

_MOST_WORDS = 30  # a longer sentence is the next task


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
    limited = find(wording.ONE_TASK, words)
    explicit = bool(find(("allow|allowed|approve|permit|permission|deny",), words))
    for kind, phrases in wording.DECISIONS.items():
        decision = Decision(kind, find(phrases, words), holds_everywhere(words), explicit)
        if decision.cue and not (decision.durable and limited):
            return decision
    return None
