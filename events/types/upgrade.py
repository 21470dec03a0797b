"""Taking over from reflect-kb 0.3."""

from reflect.events.payload import Payload


class UpgradeStarted(Payload):
    """Leftovers of 0.3 were found. The first knowledge base to start gets its database's notes."""

    TYPE = "upgrade.started"


class UpgradeFinished(Payload):
    """All that 0.3 left for one knowledge base is in the log."""

    TYPE = "upgrade.finished"

    summary: str
    imported: dict[str, int]


class DrainImported(Payload):
    """How the drain of 0.3 fared with a transcript, so that its work is not paid for again."""

    TYPE = "drain.imported"

    transcript: str
    offset: int = 0  # the bytes that it made notes of; 0 if it failed
    failures: int = 0
    poisoned: bool = False
