"""Groups of notes that a person wants merged into one."""

from reflect.events.payload import Payload
from reflect.events.types.notes import FileBytes


class CompressionQueued(Payload):
    """A group waits for the next synthesis."""

    TYPE = "compression.queued"

    ids: list[str]
    by: str


class CompressionFinished(Payload):
    """The pending groups with these ids wait no longer."""

    TYPE = "compression.finished"

    ids: list[str]
    status: str = "done"


class CompressQueueEdited(Payload):
    """Somebody else wrote or deleted `compress-queue.yaml`."""

    TYPE = "compression.edited"

    content: FileBytes | None
