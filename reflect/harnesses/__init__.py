"""The coding clients. Each module turns one client's formats into the values of `neutral`."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any, Protocol, cast

from reflect.errors import BadInput
from reflect.harnesses.neutral import Moment, Record, Reply, Turn

NAMES = ("claude",)


class Harness(Protocol):
    def read_payload(self, event: str, payload: dict[str, Any]) -> Moment | None:
        """None for an event that reflect has no use for."""

    def write_reply(self, moment: Moment, reply: Reply) -> str:
        """Exactly what this client accepts on stdout at this moment, which may be nothing."""

    def owns(self, record: Record) -> bool:
        """Whether a transcript line is unmistakably this client's."""

    def read_turns(self, records: Iterable[tuple[Record, int]]) -> Iterator[Turn]:
        """The conversation in transcript lines, each given with the offset at which it ends."""


def harness(name: str) -> Harness:
    if name not in NAMES:
        raise BadInput(f"unknown harness {name!r}; choose from {', '.join(NAMES)}")
    return cast(Harness, import_module(f"{__name__}.{name}"))
