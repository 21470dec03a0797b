"""Every call to a language model, and what it cost."""

from typing import Any

from pydantic import BaseModel

from reflect.events.payload import Payload


class Usage(BaseModel):
    turns: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_creation: int = 0
    cost_usd: float = 0


class ModelCall(Payload):
    purpose: str  # `drain`, `skim`, `synthesis` or `issues`
    writer: str
    model: str
    transcript: str = ""


class ModelCalled(ModelCall):
    """Recorded before the call, so that one cut short still counts against the cap."""

    TYPE = "model.called"


class ModelAnswered(ModelCall):
    """The model gave a valid answer."""

    TYPE = "model.answered"

    usage: Usage
    answer: dict[str, Any]


class ModelFailed(ModelCall):
    """The call gave no usable answer. It may still have cost money."""

    TYPE = "model.failed"

    usage: Usage
    kind: str
    message: str
