"""How far this state folder has come with one workspace."""

from typing import NamedTuple, Self
from uuid import UUID

from pydantic import BaseModel

from reflect.events.log import Log

_PREFIX = "sync.workspace."


class Hold(NamedTuple):
    event: str
    reason: str


class Bookmark(BaseModel):
    workspace: UUID
    kb: str = ""  # the one knowledge base here that belongs to the workspace
    pulled: int = 0  # a position on the server
    pushed: int = 0  # a position here
    erased: int = 0  # likewise, for tombstones
    tip: tuple[int, str] = (0, "")  # the server's, when the two were saved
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


def bound_kbs(log: Log) -> set[str]:
    rows = log.db.execute("SELECT value FROM reflect_meta WHERE name GLOB ?", [f"{_PREFIX}*"])
    return {Bookmark.model_validate_json(saved).kb for (saved,) in rows}
