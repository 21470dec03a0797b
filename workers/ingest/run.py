"""Deciding what each piece of a source means for the knowledge base, and doing it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from reflect.clock import parse_time
from reflect.errors import BadInput
from reflect.events.payload import Payload
from reflect.events.types.ingest import IngestFinished, SourceIngested
from reflect.events.types.notes import NoteRevised, NoteRevision
from reflect.files import read_if_present
from reflect.harnesses.neutral import records_at, text_at
from reflect.home import Home
from reflect.notes import layout, yaml_text
from reflect.notes.frontmatter import set_fields
from reflect.notes.note import read_note
from reflect.projections import ingested
from reflect.projections.catalog import Catalog
from reflect.redaction import Redact
from reflect.secrets import mask
from reflect.text import decode
from reflect.workers.ingest.pieces import Piece, pieces_of
from reflect.workers.ingest.sources import Source
from reflect.workers.memory import Memory
from reflect.workers.notes import curation
from reflect.workers.notes.revisions import next_revision

ACTIONS = ("added", "revised", "unchanged", "failed")

_BATCH = 200
_CURATED = ("superseded_by", "status", "quarantine", "forget_after")  # these outlast a revision


class Step(NamedTuple):
    action: Literal["added", "revised", "unchanged", "failed"]
    path: str
    file: str = ""  # the note's
    reason: str = ""
    key: str = ""
    piece: Piece | None = None  # None if there is nothing to record


class Planner:
    """Reads, and writes nothing."""

    def __init__(self, home: Home, notes: Catalog, conceal: Redact = mask) -> None:
        self.notes, self.conceal = notes, conceal
        self.readings = ingested.readings(notes.db)
        self.files_read = {name.partition("#")[0] for name in self.readings}
        self.earlier = _earlier_ingests(home)
        known = notes.where("place != 'team'")
        self.scopes = {note.file: note.only_in for note in known}

    def steps(self, sources: Sequence[Source]) -> Iterator[Step]:
        for source in sources:
            try:
                pieces = pieces_of(source, self.conceal)
            except (BadInput, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                yield Step("failed", str(source.path), reason=str(cause))
            else:
                yield from map(self._step, pieces)

    def _step(self, piece: Piece) -> Step:
        path, before = str(piece.source.path), self.readings.get(piece.name)
        note = self.notes.get(before.key) if before else None
        if before.hash == piece.hash if before else self._was_ingested_earlier(piece):
            return Step("unchanged", path, note.file if note else "")
        problem = str(piece.note.problem or "")
        if note and note.place != "removed":
            return Step("revised", path, note.file, problem, note.key, piece)
        file, scope = curation.file_for(piece.content), piece.note.only_in
        if self.scopes.get(file, "") not in ("", scope):  # the same words, for another project
            file = f"{layout.note_id(piece.note.title, piece.note.body + scope + '.')}.md"
        if file in self.scopes:
            return Step("unchanged", path, file, piece=piece)
        self.scopes[file] = scope
        return Step("added", path, file, problem, piece=piece)

    def _was_ingested_earlier(self, piece: Piece) -> bool:
        """By 0.3, which kept a hash and a time for the whole file."""
        if piece.name.partition("#")[0] in self.files_read:
            return False
        hash, when = self.earlier.get(str(piece.source.path), ("", 0.0))
        return (len(hash) >= 8 and piece.hash.startswith(hash)) or (
            piece.source.path.stat().st_mtime <= when
        )


def _earlier_ingests(home: Home) -> dict[str, tuple[str, float]]:
    """The hash and the time that the ingest log gives for each file."""
    entries = None
    with suppress(BadInput):
        entries = yaml_text.load(decode(read_if_present(home.kb / ingested.FILE) or b""))
    return {
        text_at(entry, "file"): (
            text_at(entry, "content_hash"),
            when.timestamp() if (when := parse_time(entry.get("ingested_at"))) else 0.0,
        )
        for entry in records_at(entries)
    }


def ingest(memory: Memory, sources: Sequence[Source]) -> list[Step]:
    done: list[Step] = []
    events: list[Payload] = []
    with memory.editing():
        for step in Planner(memory.home, memory.notes, memory.concealer()).steps(sources):
            done.append(step._replace(piece=None))
            events += _events(memory, step, step.piece) if step.piece else ()
            if len(events) >= _BATCH:
                memory.append(*events)
                events = []
        memory.append(*events, IngestFinished(counts=Counter(step.action for step in done)))
    return done


def _events(memory: Memory, step: Step, piece: Piece) -> Iterator[Payload]:
    key = ""
    if step.action != "unchanged":
        revision = _revision(memory, step, piece)
        key = revision.key
        yield revision
    where = {"source": piece.name, "file": step.path, "tool": piece.source.tool}
    yield SourceIngested(**where, hash=piece.hash, key=key, note=layout.stem_of(step.file))


def _revision(memory: Memory, step: Step, piece: Piece) -> NoteRevision:
    if not step.key:
        return curation.creation(
            memory, step.file, piece.content, by="ingest", entities=piece.sidecar
        )
    fields = memory.notes.heads(step.key)[0].note.fields
    kept = {name: fields[name] for name in _CURATED if fields.get(name)}
    content = set_fields(
        piece.content, {k: v for k, v in kept.items() if k not in piece.note.fields}
    )
    sidecar = piece.sidecar or curation.guessed_sidecar(memory, read_note(content))
    changes = {"content": content, "sidecar": sidecar, "reason": "its source changed"}
    return next_revision(memory.notes, step.key, NoteRevised, by="ingest", **changes)
