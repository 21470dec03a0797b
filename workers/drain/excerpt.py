"""The part of a transcript worth a model's time: all that was typed, and context for signals."""

import json
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from reflect.harnesses.neutral import Turn
from reflect.secrets import mask
from reflect.signals.cues import find_teachings

BUDGET = 60_000
_WINDOW = 3
_LENGTHS = {"person": 4000, "refusal": 4000, "assistant": 1200, "tool_error": 600}
_OTHER_LENGTH = 300
_LABELS = {
    "person": "PERSON",
    "refusal": "PERSON, refusing the tool call above",
    "assistant": "assistant",
    "tool_call": "tool call",
    "tool_result": "tool output",
    "tool_error": "tool error",
}
# What gives way first when the budget is short.
CONTEXT, TYPED, TEACHING = range(3)


@dataclass
class Excerpt:
    kept: dict[int, tuple[int, Turn]] = field(default_factory=dict)  # by number: rank and turn
    end: int = 0  # the offset up to which the transcript was read
    size: int = 0

    @property
    def turns(self) -> list[Turn]:
        return [self.kept[number][1] for number in sorted(self.kept)]

    def render(self) -> str:
        """One line a turn, quoted as JSON, so that no text can pose as another speaker's."""
        lines, last = [], -1
        for number in sorted(self.kept):
            lines += ["[…]"] if number != last + 1 else []
            lines.append(_line(self.kept[number][1]))
            last = number
        return "\n".join(lines)

    def keep(self, number: int, rank: int, turn: Turn) -> None:
        if number not in self.kept:
            self.kept[number] = (rank, turn)
            self.size += len(_line(turn)) + 5

    def make_room(self, budget: int) -> None:
        """Drop context, then plain messages, oldest first, until the rest fits."""
        for number in sorted(self.kept, key=lambda number: self.kept[number][0]):
            if self.size <= budget or self.kept[number][0] == TEACHING:
                return
            self.size -= len(_line(self.kept.pop(number)[1])) + 5


def excerpt_of(turns: Iterable[Turn], budget: int = BUDGET) -> Excerpt:
    """Stops early only if teachings alone fill the budget; the rest waits for another call."""
    excerpt = Excerpt()
    recent: deque[tuple[int, Turn]] = deque(maxlen=_WINDOW)
    open_until = -1
    for number, turn in enumerate(turns):
        if turn.typed:
            turn = _bounded(turn)
            teaches = turn.role == "refusal" or bool(find_teachings(turn.text))
            excerpt.keep(number, TEACHING if teaches else TYPED, turn)
            for earlier, context in recent if teaches else ():
                excerpt.keep(earlier, CONTEXT, _bounded(context))
            open_until = number + _WINDOW if teaches else open_until
        elif number <= open_until:
            excerpt.keep(number, CONTEXT, _bounded(turn))
        else:
            recent.append((number, turn))
        if excerpt.size > budget:
            excerpt.make_room(budget)
        if excerpt.size > budget:
            del excerpt.kept[number]
            break
        excerpt.end = turn.end
    return excerpt


def _bounded(turn: Turn) -> Turn:
    return turn._replace(text=mask(turn.text, _LENGTHS.get(turn.role, _OTHER_LENGTH)))


def _line(turn: Turn) -> str:
    return f"{_LABELS[turn.role]}: {json.dumps(turn.text, ensure_ascii=False)}"
