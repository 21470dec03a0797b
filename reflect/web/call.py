"""One request, as a route sees it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import unquote

from starlette.requests import Request

from reflect.errors import BadInput, ReflectError
from reflect.events.envelope import Event
from reflect.projections.catalog import Revision
from reflect.text import well_formed
from reflect.web.card import Card
from reflect.web.listing import Listing
from reflect.workers.store import Memory

T = TypeVar("T")
Reply = dict[str, Any]

BY = "browser"  # who made a change, in its event


class Refused(ReflectError):
    """A failure with a status of its own, and perhaps more for the reply to hold."""

    def __init__(self, status: int, message: str, **details: object) -> None:
        super().__init__(message)
        self.status, self.details = status, details


@dataclass
class Call:
    request: Request
    raw_body: bytes
    memory: Memory
    listing: Listing
    now: datetime
    headers: dict[str, str] = field(default_factory=dict)  # of the reply

    def __post_init__(self) -> None:
        self._head = self.memory.log.head()

    def appended(self, *types: str) -> list[Event]:
        """What has happened since this request began."""
        return list(self.memory.log.read(*types, after=self._head, kb=self.memory.kb))

    def action(self) -> str | None:
        """The event by which `undo` reverses what this request changed, if it changed a note."""
        return next((e.id for e in self.appended("note.*") if e.data.get("by") == BY), None)

    @property
    def is_from_the_page(self) -> bool:
        """A browser says so by itself; `curl` in an agent's shell does not."""
        return self.request.headers.get("sec-fetch-site") == "same-origin"

    @property
    def id(self) -> str:
        return unquote(self.request.path_params["id"])

    def head(self, card: Card) -> Revision:
        return self.memory.notes.heads(card.key)[0]

    def param(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name) or default

    def flag(self, name: str) -> bool:
        return self.param(name).lower() in ("1", "true")

    def number(self, name: str) -> int | None:
        if not (text := self.param(name)):
            return None
        if not (text.isascii() and text.isdecimal() and len(text) < 16):
            raise BadInput(f"{name} must be a whole number, 0 or more")
        return int(text)

    def paged(self, items: Sequence[T], default_limit: int | None = None) -> Sequence[T]:
        """The part that `offset` and `limit` ask for. The reply says how many there are in all."""
        self.headers["X-Total-Count"] = str(len(items))
        start, limit = self.number("offset") or 0, self.number("limit")
        limit = default_limit if limit is None else limit
        return items[start : None if limit is None else start + limit]

    @cached_property
    def body(self) -> dict[str, Any]:
        try:
            body = json.loads(self.raw_body)
        except (ValueError, RecursionError):
            return {}
        if not isinstance(body, dict):
            raise BadInput("the body must be a JSON object")
        return body

    def text(self, name: str, default: str | None = None) -> str:
        if not isinstance(value := self.body.get(name, default), str):
            raise BadInput(f"`{name}` must be a string")
        return well_formed(value)

    def texts(self, name: str) -> list[str]:
        values = self.body.get(name, [])
        if not isinstance(values, list) or not all(type(value) in (str, int) for value in values):
            raise BadInput(f"`{name}` must be a list of strings")
        return [well_formed(str(value)) for value in values]
