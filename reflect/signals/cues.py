"""Tell a teaching from ordinary work, by its wording alone."""

import re
from typing import Literal, NamedTuple

_RULE = (
    r"(?i)(?:^|[,;:] |\b(?:please|we|you|should|must|and|but) )(always|never)\b"
    r"|\b(from now on|going forward|remember (?:to|that))\b"
)
_CORRECTION = (
    r"(?i)^\W{0,9}(no|nope|stop|wait|actually)\b"
    r"|\b(don'?t|do not|instead|wrong|i (?:said|meant|told))\b"
)


class Teaching(NamedTuple):
    kind: Literal["rule", "correction"]
    cue: str
    statement: str  # the person's words that carry it


def find_teachings(text: str) -> list[Teaching]:
    """At most one of each kind. `text` is one message that a person typed, of bounded length."""
    found = []
    sentences = [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text)]
    for number, sentence in enumerate(sentences):
        if not sentence.endswith("?") and (cue := re.search(_RULE, sentence)):
            statement = " ".join(sentences[max(0, number - 1) : number + 1])
            found.append(Teaching("rule", (cue[1] or cue[2]).lower(), statement))
            break
    if cue := re.search(_CORRECTION, text):
        found.append(Teaching("correction", (cue[1] or cue[2]).lower(), text))
    return found
