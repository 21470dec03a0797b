"""The team's notes, as recall sees them."""

from reflect.events.types.notes import NoteRevision


class NoteMirrored(NoteRevision):
    """A note stands like this in the team's repository. It gets no file here, and does not sync."""

    TYPE = "note.mirrored"
