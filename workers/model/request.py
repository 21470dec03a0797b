"""A call to a language model, and the ways it ends."""

from typing import Any, NamedTuple

from reflect.errors import ReflectError
from reflect.events.types.model_calls import Usage


class Request(NamedTuple):
    purpose: str
    system: str
    prompt: str  # starts with fixed text: a leading `/` would be taken as a command
    model: str
    timeout: float
    transcript: str = ""


class Answer(NamedTuple):
    data: dict[str, Any]
    usage: Usage


class ModelError(ReflectError):
    """No usable answer. `kind` is a short name for the cause, such as `rate_limit`."""

    def __init__(self, kind: str, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.kind, self.usage = kind, usage or Usage()


class NoWriter(ModelError):
    """The client is missing or logged out."""


class OverBudget(ReflectError):
    """Today's cap is reached, so no call was made."""
