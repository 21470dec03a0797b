"""What was looked for, and what was found."""

from pydantic import BaseModel

from reflect.events.payload import Payload


class Recalled(BaseModel):
    key: str
    id: str
    score: float
    why: str = ""


class RecallServed(Payload):
    """A hook or `reflect recall` chose what to inject, which may be nothing."""

    TYPE = "recall.served"

    moment: str
    harness: str = ""
    query: str = ""  # masked and cut to 200 characters; empty if a prompt got nothing
    notes: list[Recalled] = []
    tags: list[str] = []
    characters: int = 0
    latency_ms: float = 0


class SearchRan(Payload):
    """Somebody searched on purpose."""

    TYPE = "search.ran"

    query: str
    mode: str = "naive"
    harness: str = ""
    notes: list[str] = []  # keys, best first
    latency_ms: float = 0
    error: str = ""
