"""New notes from a person: a file kept byte for byte, or one sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from reflect.errors import BadInput, OverLimit
from reflect.notes.checks import complaints, sidecar_fault
from reflect.notes.layout import MOST_BYTES
from reflect.notes.lesson import Lesson
from reflect.notes.note import read_note
from reflect.projections.catalog import StoredNote
from reflect.text import decode, one_line
from reflect.workers import curation
from reflect.workers.memory import Memory

REQUIRED = ("title", "category", "key_insight")


class Submission(NamedTuple):
    source: str  # for messages
    stem: str  # the title, if the note has none
    content: bytes
    entities: bytes | None = None

    @property
    def file(self) -> str:
        return curation.file_for(self.content, self.stem)


def check(new: Submission, *, strict: bool) -> list[str]:
    """Refuse what cannot be a note, and return warnings about the rest."""
    if max(len(new.content), len(new.entities or b"")) > MOST_BYTES:
        raise OverLimit(f"{new.source} is over the limit of 1 MiB")
    if not (text := decode(new.content)).strip():
        raise BadInput(f"{new.source} is empty")
    if "\0" in text:
        raise BadInput(f"{new.source} is not text")
    note = read_note(new.content)
    if note.problem and (strict or isinstance(note.problem, OverLimit)):
        raise BadInput(f"{new.source}: {note.problem}")
    warnings = complaints(new.content)
    if missing := ", ".join(key for key in REQUIRED if key not in note.fields):
        if strict:
            raise BadInput(f"{new.source}: the frontmatter lacks {missing}")
        warnings.append(f"no {missing} in the frontmatter; inferred from the text")
    if new.entities and (fault := sidecar_fault(new.entities)):
        warnings.append(f"its sidecar is kept but not used: {fault}")
    return [f"{new.source}: {warning}" for warning in warnings]


def is_taken(memory: Memory, new: Submission) -> bool:
    return (memory.home.documents / new.file).exists()


def add(memory: Memory, new: Submission) -> StoredNote:
    """Store a checked file, replacing a note of the same id."""
    with memory.editing():
        event = curation.creation(memory, new.file, new.content, by="add", entities=new.entities)
        return curation.store(memory, event)


def remember(
    memory: Memory,
    text: str,
    *,
    project: str | None = None,
    tags: Sequence[str] = (),
    by: str = "remember",
) -> StoredNote:
    """Make a note of one sentence. Saying it again changes nothing, or brings it back."""
    if not text.strip():
        raise BadInput("there is nothing to remember: the text is empty")
    where = f"\n\nApplies to {project}." if project else ""
    lesson = Lesson(text, one_line(text), text.strip() + where, tags=list(tags), project=project)
    content = lesson.as_note(memory.clock())
    file = curation.file_for(content)
    with memory.editing():
        known = memory.notes.where("file = ?", [file])
        if known and known[0].status(memory.clock()) == "live":
            return known[0]
        event = curation.creation(memory, file, content, by=by)
        return curation.store(memory, event, project=project)
