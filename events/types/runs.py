"""Events that stand for a whole run. They are the cause of what the run appends."""

from reflect.events.payload import Payload


class SynthesisStarted(Payload):
    """A pass that merges related notes began."""

    TYPE = "synthesis.started"

    clusters: int


class SynthesisFinished(Payload):
    """The pass ended."""

    TYPE = "synthesis.finished"

    notes: list[str] = []  # keys of the merged notes
    declined: list[str] = []  # clusters that the model kept apart, so as not to pay for them again
    error: str = ""


class UndoApplied(Payload):
    """A person reversed an event or a run."""

    TYPE = "undo.applied"

    event: str
