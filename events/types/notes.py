"""A note's history. Each revision holds the whole note, so any one can be restored or synced."""

from base64 import b64decode, b64encode
from typing import Annotated, Self

from pydantic import BeforeValidator, PlainSerializer, model_validator

from reflect.events.payload import Payload
from reflect.notes.layout import Place, is_note, sidecar_names


def _from_json(value: object) -> object:
    return b64decode(str(value.get("base64")), validate=True) if isinstance(value, dict) else value


def _to_json(value: bytes) -> str | dict[str, str]:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return {"base64": b64encode(value).decode()}


# Exact bytes: plain text where they are UTF-8, so that the log stays readable.
FileBytes = Annotated[bytes, BeforeValidator(_from_json), PlainSerializer(_to_json)]


class NoteRevision(Payload):
    key: str  # stays the same through every revision
    parents: list[str] = []  # the revisions that this one replaces
    generation: int = 1  # one more than its parents' highest
    file: str
    place: Place = "documents"
    content: FileBytes
    sidecar: FileBytes | None = None
    sidecar_file: str | None = None  # None: the usual name
    by: str  # the operation, such as `add`, `scan` or `drain`
    reason: str = ""
    erased: bool = False  # `reflect erase` emptied it, so it is no state of any note

    @model_validator(mode="after")
    def _names_stay_in_their_folder(self) -> Self:
        if not is_note(self.file) or len(self.file.encode()) > 255:
            raise ValueError(f"{self.file!r} is not a note's file name")
        if self.sidecar_file not in (None, *sidecar_names(self.file)):
            raise ValueError(f"{self.sidecar_file!r} is not the sidecar of {self.file!r}")
        return self


class NoteCaptured(NoteRevision):
    """A new note."""

    TYPE = "note.captured"


class NoteEdited(NoteRevision):
    """A person changed the note or its sidecar."""

    TYPE = "note.edited"


class NoteRevised(NoteRevision):
    """reflect changed the note or its sidecar."""

    TYPE = "note.revised"


class NoteSuperseded(NoteRevision):
    """Another note replaces this one."""

    TYPE = "note.superseded"


class NoteArchived(NoteRevision):
    """The note moved to `archived/`."""

    TYPE = "note.archived"


class NoteForgotten(NoteRevision):
    """The note expired and moved to `documents/.forgotten/`."""

    TYPE = "note.forgotten"


class NoteRestored(NoteRevision):
    """The note is back in `documents/`."""

    TYPE = "note.restored"


class NoteRemoved(Payload):
    """The file was deleted on this machine. It is not a revision, and does not sync."""

    TYPE = "note.removed"

    key: str
    file: str


MOVES: dict[Place, type[NoteRevision]] = {
    "documents": NoteRestored,
    "archived": NoteArchived,
    "forgotten": NoteForgotten,
}
