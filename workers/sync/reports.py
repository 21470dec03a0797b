"""What a sync did, and what the next would do."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reflect.text import counted


@dataclass(frozen=True, order=True)
class Held:
    """A note whose newest version stays on this machine."""

    id: str
    reason: str


@dataclass
class Synced:
    pulled: int = 0
    pushed: int = 0
    refused: int = 0
    withdrawn: int = 0
    vectors_pulled: int = 0
    vectors_pushed: int = 0
    held: list[Held] = field(default_factory=list)

    def summary(self) -> str:
        extras = {
            f"withdrew {counted(self.withdrawn, 'personal note')}": self.withdrawn,
            f"pulled {counted(self.vectors_pulled, 'vector')}": self.vectors_pulled,
            f"pushed {counted(self.vectors_pushed, 'vector')}": self.vectors_pushed,
            f"kept {counted(len(self.held), 'note')} here": len(self.held),
        }
        events = f"Pulled {counted(self.pulled, 'event')}, pushed {self.pushed:,}"
        return "; ".join([events, *(text for text, count in extras.items() if count)]) + "."


@dataclass
class Status:
    server: str
    workspace: str
    origin: str
    last_sync: str | None
    to_push: int
    held: list[Held]
    reachable: bool = False
    problem: str | None = None
    to_pull: int | None = None
    row_level_security: bool | None = None  # False for a superuser


class Erased(NamedTuple):
    """How an erasure ended on the server."""

    erased: bool
    message: str
