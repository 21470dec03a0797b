"""The record that something was erased. It never holds what."""

from typing import Annotated, Any

from pydantic import StringConstraints

from reflect.events.log import TOMBSTONE
from reflect.events.payload import Payload

Fingerprint = Annotated[str, StringConstraints(pattern=r"^[1-9]\d{0,6}:\d{1,3}:\w+:\w+$")]


class TextErased(Payload):
    """A tombstone. Every copy of the log that meets it rewrites the events that it names."""

    TYPE = TOMBSTONE

    replacements: dict[str, dict[str, Any]] = {}  # redacted data, by event id
    keys: list[str] = []  # of the notes that went altogether; none if it was a text
    fingerprints: list[Fingerprint] = []  # by which the text is known if it turns up again
