"""Whether the memory helps."""

from typing import Literal

from reflect.events.payload import Payload


class FeedbackGiven(Payload):
    """An agent or a person judged a note."""

    TYPE = "feedback.given"

    key: str
    verdict: Literal["helpful", "wrong"]
    reason: str = ""


class CorrectionRepeated(Payload):
    """The person had to teach again what a note already said. Its cause is the signal."""

    TYPE = "correction.repeated"

    key: str
    injected: bool  # True: the agent had the note and erred anyway. False: recall missed it.
