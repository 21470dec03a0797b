"""Reverse an action, or everything that a run did to notes, by appending."""

from collections.abc import Iterable, Iterator
from typing import Any

from reflect.errors import BadInput, Conflict, NotFound
from reflect.events.envelope import Event
from reflect.events.types.notes import NoteRemoved, NoteRevision
from reflect.events.types.reviews import ReviewClosed, ReviewOpened
from reflect.events.types.runs import UndoApplied
from reflect.notes.layout import TEAM, sidecar_names
from reflect.projections.catalog import STATE, StoredNote
from reflect.switch import switch_session_off
from reflect.workers.curation.review import FINAL
from reflect.workers.notes.editor import Editor, edit
from reflect.workers.notes.lineage import key_of
from reflect.workers.store import Memory

_SHORT_ID = 8  # as `reflect log` prints it
_NOT_ACTIONS = ("undo", "sidecar", "sync", "upgrade", "team", "repeat")

Change = NoteRevision | NoteRemoved


class ChangedSince(Conflict):
    """Undoing would also take back a later change."""


def find_event(memory: Memory, name: str) -> Event:
    """By its id, the start of it, or its position."""
    by_position = name.isdecimal() and len(name) < _SHORT_ID
    prefix = memory.log.id_at(int(name)) if by_position else name.lower()
    found = memory.log.find(prefix) if prefix else []
    if not found:
        raise NotFound(f"no event is called {name!r}; `reflect log` shows them")
    if len(found) > 1:
        raise BadInput(f"{name!r} fits several events; give more of the id")
    return found[0]


def undo(memory: Memory, name: str | None = None, *, force: bool = False) -> list[StoredNote]:
    """All or nothing. A note that was created is archived; one changed since needs `force`.

    Without a name, it is the latest change made here that still stands.
    """
    with edit(memory, "undo") as editor, editor.unit():
        event = find_event(memory, name) if name else _latest(memory)
        events = _action(memory, event)
        histories = _by_note(memory, events)
        question = _question_answered_by(memory, events[0])
        if not (histories or question):
            raise BadInput(f"event {event.id[:8]} ({event.type}) changed no note here")
        again = event.id in _undone(memory)
        editor.record(UndoApplied(event=event.id))
        for changes in histories.values():
            _reverse(editor, changes, f"undoes {event.type} {event.id[:8]}", force)
        keys = list(histories) or (question.notes if question else [])
        if question and not again:
            editor.record(question)
        elif not editor.keys:
            names = ", ".join(note.id for note in filter(None, map(memory.notes.get, keys)))
            raise Conflict(f"{names}: already as it was before")
        editor.commit()
        return list(filter(None, map(memory.notes.get, keys)))


def undo_session(memory: Memory, session: str, *, force: bool = False) -> list[StoredNote]:
    """Take back all that a session taught, and see that nothing more is learned from it."""
    if not memory.log.last(session=session):
        raise NotFound(f"no session is called {session!r}; `reflect why NOTE` names a note's")
    with edit(memory, "undo") as editor, editor.unit():
        undone = _undone(memory)
        events = list(memory.log.read("note.*", kb=memory.kb, session=session))
        standing = [event for event in events if event.id not in undone]
        for event in standing:
            editor.record(UndoApplied(event=event.id))
        for changes in _by_note(memory, standing).values():
            _reverse(editor, changes, "undoes a session", force)
        switch_session_off(memory.home, session)
        return editor.commit()


def _by_note(memory: Memory, events: list[Event]) -> dict[str, list[Change]]:
    histories: dict[str, list[Change]] = {}
    for change in _changes(memory, events):
        histories.setdefault(change.key, []).append(change)
    return histories


def next_to_undo(memory: Memory, newest_first: Iterable[Event]) -> Event | None:
    """The first of these changes that stands, so that undoing again steps further back."""
    return next(standing(memory, newest_first), None)


def standing(memory: Memory, events: Iterable[Event]) -> Iterator[Event]:
    """Those that were not undone, and are no undo themselves."""
    undone = _undone(memory)
    for event in (event for event in events if event.id not in undone):
        revision = NoteRevision.of(event)
        if not (revision and (revision.erased or revision.by in _NOT_ACTIONS)):
            yield event


def _latest(memory: Memory) -> Event:
    events = memory.log.read("note.*", ReviewClosed.TYPE, kb=memory.kb, newest_first=True)
    made_here = (event for event in events if event.origin == memory.log.origin)
    ours = (e for e in made_here if not (NoteRemoved.of(e) and key_of(e).startswith(TEAM)))
    if event := next_to_undo(memory, ours):
        return event
    raise NotFound("there is nothing to undo")


def _undone(memory: Memory) -> set[str]:
    """The ids of the events that an undo reversed, unless it was undone in turn."""
    ids: set[str] = set()
    for applied in list(memory.log.read(UndoApplied.TYPE, kb=memory.kb, newest_first=True)):
        target = memory.log.get(UndoApplied.model_validate(applied.data).event)
        if target and applied.id not in ids:
            ids.update(event.id for event in _action(memory, target))
    return ids


def _action(memory: Memory, event: Event) -> list[Event]:
    """Every event of the unit or the run that this one stands for, oldest first."""
    if event.type.endswith(".finished"):
        event = memory.log.get(event.cause) or event
    while (
        key_of(event) and (cause := memory.log.get(event.cause)) and cause.position < event.position
    ):
        if not (key_of(cause) or cause.type in (ReviewClosed.TYPE, UndoApplied.TYPE)):
            break
        event = cause
    return sorted([event, *_effects(memory, event.id)])


def _effects(memory: Memory, cause: str) -> list[Event]:
    direct = list(memory.log.read(cause=cause))
    return [*direct, *(later for event in direct for later in _effects(memory, event.id))]


def _changes(memory: Memory, events: list[Event]) -> Iterator[Change]:
    for event in events:
        change = NoteRevision.of(event) or NoteRemoved.of(event)
        is_erased = isinstance(change, NoteRevision) and change.erased
        if change and event.kb == memory.kb and not is_erased:
            yield change


def _question_answered_by(memory: Memory, event: Event) -> ReviewOpened | None:
    """The review item that a verdict closed. What was shared or written to a skill stays so."""
    verdict = ReviewClosed.of(event)
    item = ReviewOpened.of(memory.log.get(verdict.item)) if verdict else None
    return item if item and item.kind not in FINAL else None


def _reverse(editor: Editor, changes: list[Change], reason: str, force: bool) -> None:
    memory, last = editor.memory, changes[-1]
    stored = memory.notes.find(last.key)
    head = memory.notes.revision(stored)
    before = head.state if isinstance(last, NoteRemoved) else _before(memory, changes[0])
    place = head.place if stored.place == "team" else stored.place
    if before["place"] == place and head._replace(**before).files == head.files:
        return
    untouched = isinstance(last, NoteRemoved) or (
        place == last.place and head.content == last.content
    )
    if not (untouched or force):
        raise ChangedSince(f"{stored.id} has changed since; undo that change first, or use --force")
    editor.revise(stored.key, reason=reason, **before)


def _before(memory: Memory, change: Change) -> dict[str, Any]:
    parents = change.parents if isinstance(change, NoteRevision) else []
    revisions = [one for id in parents if (one := NoteRevision.of(memory.log.get(id)))]
    if not revisions:
        return {"place": "archived"}
    parent = max(reversed(revisions), key=lambda revision: revision.generation)
    named = {"sidecar_file": parent.sidecar_file or sidecar_names(parent.file)[0]}
    return {name: getattr(parent, name) for name in STATE} | named
