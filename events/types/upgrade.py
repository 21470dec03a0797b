"""Taking over from reflect-kb 0.3."""

from reflect.events.payload import Payload


class UpgradeFinished(Payload):
    """All that 0.3 left for one knowledge base is in the log."""

    TYPE = "upgrade.finished"

    summary: str
    imported: dict[str, int]
