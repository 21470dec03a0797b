"""Faults that nobody was there to see."""

from typing import Any, Literal

from reflect.events.payload import Payload


class ErrorRaised(Payload):
    """A hook, job or script failed."""

    TYPE = "error.raised"

    source: str
    kind: str
    message: str
    severity: Literal["error", "warn", "info"] = "error"
    context: dict[str, Any] = {}
