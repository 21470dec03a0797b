"""What a person does to one note, from the command line, the browser or MCP."""

from collections.abc import Sequence

from reflect.clock import stamp
from reflect.errors import BadInput, Conflict
from reflect.events.types.notes import NoteEdited
from reflect.notes import layout
from reflect.notes.frontmatter import set_fields
from reflect.notes.note import WEIGHTS, read_note
from reflect.notes.rewording import reworded
from reflect.projections.catalog import StoredNote
from reflect.scope import UNKNOWN, Scope
from reflect.signals.endings import end_in
from reflect.text import printable
from reflect.workers import projects
from reflect.workers.notes import compress_queue, learning
from reflect.workers.notes.editor import Editor, edit
from reflect.workers.store import Memory


def set_confidence(memory: Memory, name: str, tier: str, *, by: str) -> StoredNote:
    if (tier := tier.strip().lower()) not in ("high", "medium", "low"):
        raise BadInput("confidence must be high, medium or low")
    with edit(memory, by) as editor:
        key = memory.notes.find(name).key
        fields: dict[str, object] = {"confidence": tier}
        if "confidence_num" in editor.get(key).note.fields:
            fields["confidence_num"] = WEIGHTS[tier]
        return editor.stored(editor.amend(key, fields, reason=f"confidence: {tier}").key)


def rewrite(memory: Memory, name: str, content: bytes, *, based_on: bytes, by: str) -> StoredNote:
    """Replace a note's bytes with a person's edit of `based_on`, unless it changed meanwhile."""
    with edit(memory, by) as editor:
        head = memory.notes.revision(memory.notes.find(name))
        if head.content != based_on:
            raise Conflict(f"{head.file} changed while it was being edited; edit it again")
        if (named := read_note(content).project) not in ("", head.note.project):
            projects.find(memory, named)  # a slip would silence the note
        if content != based_on:
            editor.take_edit(head.key, content)
        return editor.stored(head.key)


def fix(memory: Memory, name: str, text: str, *, by: str) -> StoredNote:
    """Give a note's rule new words. If they contradict another note, that goes to review."""
    if not any(map(str.isalnum, text := printable(memory.concealer()(text)).strip())):
        raise BadInput("the new text has no words")
    with edit(memory, by) as editor, editor.unit():
        if (note := memory.notes.find(name)).place not in ("documents", "team"):
            raise Conflict(f"{note.id} is {note.place}; `reflect restore` it first")
        before = memory.notes.revision(note).content
        content = reworded(before, note.stem, text)
        if (end := end_in(text, editor.now)) != end_in(note.key_insight, editor.now):
            content = set_fields(content, {"forget_after": end and stamp(end, "seconds")})
        if content != before:
            editor.take_edit(note.key, content)
            learning.check(editor, note.key)
        return editor.stored(note.key)


def rescope(memory: Memory, name: str, scope: Scope, *, by: str) -> StoredNote:
    """Change where a note holds. If it contradicts a note there, that goes to review."""
    with edit(memory, by) as editor, editor.unit():
        if (note := memory.notes.find(name)).place != "documents":
            raise Conflict(f"{note.id} is not among your own current notes, so it cannot move")
        set_scope(editor, note, scope)
        learning.check(editor, note.key)
        return editor.stored(note.key)


def set_scope(editor: Editor, note: StoredNote, scope: Scope) -> None:
    """Recorded as the person's edit, which no later rewording by a model replaces."""
    cleared = ("project_id", "quarantine") if note.scope == UNKNOWN else ("project_id",)
    before = editor.heads(note.key)[0].content
    content = set_fields(before, dict.fromkeys(cleared) | scope.fields)
    if content != before:
        content = content.replace(f"\n\nApplies to {note.scope}.\n".encode(), b"\n")
        editor.revise(note.key, NoteEdited, content=content)


def archive(memory: Memory, name: str, *, by: str) -> StoredNote:
    return archive_all(memory, [name], by=by)[0]


def archive_all(
    memory: Memory, names: Sequence[str], *, by: str, **context: str | None
) -> list[StoredNote]:
    """All or none, as one action. A team's note is muted here, and stays in their repository."""
    with edit(memory, by, **context) as editor, editor.unit():
        compress_queue.take_in(memory)  # so that the ids leave a hand-edited queue too
        for note in {note.key: note for note in map(memory.notes.find, names)}.values():
            if note.is_put_away:
                raise Conflict(f"{note.id} is already {note.retired}")
            _move(editor, note, "archived")
        return editor.commit()


def restore(memory: Memory, name: str, *, by: str) -> StoredNote:
    """Bring back a note that was archived, forgotten or deleted."""
    with edit(memory, by) as editor, editor.unit():
        note = memory.notes.find(name, prefer=("archived", "forgotten", "removed"))
        if not note.is_put_away:
            raise Conflict(f"{note.id} is not archived, forgotten or deleted{_way_back(note)}")
        _move(editor, note, "documents")
        if note.place == "forgotten" and editor.get(note.key).status == "expired":
            editor.amend(note.key, {"forget_after": None})
        return editor.stored(note.key)


def _move(editor: Editor, note: StoredNote, place: layout.Place) -> None:
    """Move a note with its sidecar, or neither."""
    head, folder = editor.heads(note.key)[0], editor.memory.home.kb / layout.FOLDERS[place]
    for name in (head.file, *layout.sidecar_names(head.file)):
        if place != head.place and note.place != "team" and (folder / name).exists():
            raise Conflict(f"{folder / name} already exists; rename that file first")
    editor.revise(note.key, place=place)


def _way_back(note: StoredNote) -> str:
    if note.retired == "quarantined":
        return "; it is quarantined, so see `reflect review list`"
    if note.retired:
        return f"; it is {note.retired}, which `reflect undo` or `reflect edit` can reverse"
    return ""
