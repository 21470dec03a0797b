"""The queue of transcripts and what became of each."""

from reflect.events.payload import Payload


class TranscriptQueued(Payload):
    """A transcript has turns worth reading."""

    TYPE = "transcript.queued"

    transcript: str
    harness: str = ""
    trigger: str = "stop"
    cwd: str = ""
    speculative: bool = False  # the session only went idle


class DrainStarted(Payload):
    """The drain took up one transcript. It is the cause of all that follows from it."""

    TYPE = "drain.started"

    transcript: str
    writer: str


class DrainFinished(Payload):
    """A transcript was read up to `offset`, and its lessons are stored."""

    TYPE = "drain.finished"

    transcript: str
    outcome: str
    writer: str = ""
    offset: int = 0
    through: int = 0  # the log's position when reading began; later queueing still stands
    notes: list[str] = []  # keys


class DrainFailed(Payload):
    """The transcript stays queued."""

    TYPE = "drain.failed"

    transcript: str
    kind: str
    message: str
