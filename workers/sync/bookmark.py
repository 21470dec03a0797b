"""How far this state folder has come with one workspace."""

from typing import NamedTuple, Self
from uuid import UUID

from pydantic import BaseModel

from reflect.events.envelope import Event
from reflect.events.log import Log
from reflect.projections.catalog import Catalog
from reflect.workers.notes.lineage import key_of
from reflect.workers.sync.reports import Held

_PREFIX = "sync.workspace."


class Tip(NamedTuple):
    """The shared log's last position, and a receipt that only this history has there."""

    position: int = 0
    receipt: str = ""


class Hold(NamedTuple):
    event: str
    reason: str


class Bookmark(BaseModel):
    workspace: UUID
    kb: str = ""  # the one knowledge base here that belongs to the workspace
    pulled: int = 0  # a position on the server
    pushed: int = 0  # a position here
    erased: int = 0  # likewise, for tombstones
    tip: Tip = Tip()  # when the positions were saved
    vectors: str = ""  # how things stood when vectors were last exchanged
    held: dict[str, Hold] = {}  # by key: notes whose newest version stays here
    synced_at: str | None = None

    @classmethod
    def load(cls, log: Log, workspace: UUID) -> Self:
        saved = log.meta(f"{_PREFIX}{workspace}")
        return cls.model_validate_json(saved) if saved else cls(workspace=workspace)

    def save(self, log: Log) -> None:
        log.set_meta(f"{_PREFIX}{self.workspace}", self.model_dump_json())

    def rewind(self) -> None:
        """Compare everything again. Both sides pass over the ids that they have."""
        self.pulled, self.pushed, self.erased, self.vectors = 0, 0, 0, ""

    def offer_again(self) -> None:
        """Judge every version here afresh, as one that stayed may be free to leave now."""
        self.pushed = 0

    def record(self, notes: Catalog, event: Event, reason: str) -> None:
        """Note why a version stays here, if it is the newest. No reason means that it leaves."""
        key = key_of(event)
        if not reason:
            self.held.pop(key, None)
        elif is_head(notes, key, event.id):
            self.held[key] = Hold(event.id, reason)

    def held_notes(self, notes: Catalog) -> list[Held]:
        return sorted(
            Held(note.id, hold.reason)
            for key, hold in self.held.items()
            if (note := notes.get(key)) and note.place != "removed"
        )


def is_head(notes: Catalog, key: str, id: str) -> bool:
    return any(head.event == id for head in notes.heads(key))


def bound_kbs(log: Log) -> set[str]:
    """The knowledge bases that have synced with some workspace."""
    rows = log.db.execute("SELECT value FROM reflect_meta WHERE name GLOB ?", [f"{_PREFIX}*"])
    return {Bookmark.model_validate_json(saved).kb for (saved,) in rows}
