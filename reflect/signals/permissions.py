"""Read the person's answer to a request for permission."""

from typing import NamedTuple

from reflect.signals.prose import sentences_in
from reflect.signals.rules import holds_everywhere, joined
from reflect.signals.wording.context import ONE_TASK
from reflect.signals.wording.permissions import DECISIONS, EXPLICIT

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
    words = joined([sentence for sentence in sentences_in(text)[:2] if not sentence.asks])
    if len(words) > _MOST_WORDS:
        return None
    for kind, phrases in DECISIONS.items():
        if found := phrases.find(words):
            explicit = bool(EXPLICIT.find(words))
            decision = Decision(kind, found.cue, holds_everywhere(words), explicit)
            if not (decision.durable and ONE_TASK.find(words)):
                return decision
    return None
