"""Decisions that wait for a person."""

from typing import Any, Literal

from reflect.events.payload import Payload


class ReviewOpened(Payload):
    """Something is held for review. The event's id is the item's id."""

    TYPE = "review.opened"

    # duplicate, contradiction: `notes` is [older, newer]; approving supersedes the older.
    # revert: approving retires the notes. share: approving sends the note to the team.
    # skill: `detail` has `path`, `before` and `after`; approving writes the file.
    kind: str
    summary: str
    notes: list[str] = []  # keys
    detail: dict[str, Any] = {}


class ReviewClosed(Payload):
    """A person decided."""

    TYPE = "review.closed"

    item: str
    verdict: Literal["approved", "rejected"]
