"""Everything held for a person's decision, and what approving or rejecting each kind does."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from reflect.errors import BadInput, NotFound
from reflect.events.types.reviews import ReviewClosed, ReviewOpened
from reflect.notes.diff import diff
from reflect.projections.catalog import Revision, StoredNote
from reflect.scope import EVERYWHERE, UNKNOWN
from reflect.secrets import mask
from reflect.text import decode
from reflect.workers.curation import rules, skills
from reflect.workers.curation.actions import set_scope
from reflect.workers.notes import learning
from reflect.workers.notes.editor import Editor, edit
from reflect.workers.store import Memory

FINAL = ("share", "unshare", "skill")  # what happens elsewhere cannot be taken back


class Item(NamedTuple):
    id: str
    kind: str
    summary: str
    notes: list[StoredNote]
    opened: str
    detail: dict[str, Any]  # `diff`, where there is one, shows what is at stake

    @property
    def effects(self) -> tuple[str, str]:
        """What approving does, and what rejecting does."""
        return KINDS[self.kind].approving, KINDS[self.kind].rejecting


SettleShare = Callable[[Memory, StoredNote, bool], None]
Outcome = Callable[[Editor, Item], object]


class Kind(NamedTuple):
    approving: str
    rejecting: str
    approve: Outcome
    reject: Outcome = lambda *_: None


def pending(memory: Memory) -> list[Item]:
    """Oldest first, with proposals for any notes revised since the last look.

    Quarantined notes and concurrent edits are items by their state alone.
    """
    skills.propose_changes(memory)
    opened = list(_opened(memory))
    named = {note.key for item in opened for note in item.notes}
    quarantined = [_held(note) for note in memory.notes.quarantined() if note.key not in named]
    return sorted([*opened, *quarantined, *_conflicts(memory)], key=lambda item: item.opened)


def find(memory: Memory, name: str) -> Item:
    """By its id, the start of it, or the id of a note that only it concerns."""
    items = pending(memory)
    found = [item for item in items if name and item.id.startswith(name)] or [
        item for item in items if any(name in (note.id, note.stem) for note in item.notes)
    ]
    if not found:
        raise NotFound(f"nothing called {name!r} waits for review; see `reflect review list`")
    if len(found) > 1:
        raise BadInput(f"{name!r} fits {len(found)} items; give more of the item's id")
    return found[0]


def decide(memory: Memory, name: str, approve: bool, settle_share: SettleShare) -> Item:
    """The verdict and the changes that it makes are one unit, which `undo` reverses."""
    if (item := find(memory, name)).kind in ("share", "unshare"):
        settle_share(memory, item.notes[0], approve)  # uses the network, so before the lock
    with edit(memory, "review") as editor, editor.unit():
        item = find(memory, item.id)
        editor.record(ReviewClosed(item=item.id, verdict="approved" if approve else "rejected"))
        (KINDS[item.kind].approve if approve else KINDS[item.kind].reject)(editor, item)
    return item


def _opened(memory: Memory) -> Iterator[Item]:
    for id, at, data in memory.notes.db.execute("SELECT * FROM reviews").fetchall():
        opened = ReviewOpened.model_validate_json(data)
        notes = [note for key in opened.notes if (note := memory.notes.get(key))]
        current = [note for note in notes if note.retired in ("", "quarantined")]
        detail = opened.detail
        if opened.kind in ("duplicate", "contradiction"):
            if len(current) != 2:
                continue  # settled some other way
            older, newer = (memory.notes.revision(note).note for note in notes)
            detail = {"diff": diff(older.key_insight, newer.key_insight)} | detail
        elif opened.kind == "team":
            is_open = notes[0] in current and notes[-1].place == "team"
            current = notes if is_open else []
        elif opened.kind == "unshare":
            current = [] if current else notes
        elif opened.kind == "skill":
            detail = detail | {"diff": skills.Proposal.model_validate(detail).diff()}
            current = notes if detail["diff"] else []
        if opened.kind in KINDS and current:
            yield Item(id, opened.kind, opened.summary, current, at, detail)


def _conflicts(memory: Memory) -> Iterator[Item]:
    for note in memory.notes.forked():
        if rivals := _rivals(memory, note):
            winner = memory.notes.revision(note)
            detail = {"diff": diff(decode(winner.content), decode(rivals[0].content))}
            summary = f"Changed on two machines at once: {mask(note.title)}"
            yield Item(f"conflict-{note.key}", "conflict", summary, [note], winner.at, detail)


def _rivals(memory: Memory, note: StoredNote) -> list[Revision]:
    """The heads that hold the best of the losing versions. Any third waits for its turn."""
    winner, *others = memory.notes.heads(note.key)
    losing = [other for other in others if other.content != winner.content]
    return [other for other in losing if other.content == losing[0].content]


def _supersede(editor: Editor, item: Item) -> None:
    older, newer = item.notes
    editor.supersede(older.key, newer.key, item.kind)
    _release(editor, item._replace(notes=[newer]))


def _held(note: StoredNote) -> Item:
    kind = "unplaced" if note.scope == UNKNOWN else "quarantine"
    return Item(f"quarantine-{note.key}", kind, mask(note.title), [note], note.created, {})


def _widen(editor: Editor, item: Item) -> None:
    for note in item.notes:
        set_scope(editor, note, EVERYWHERE)


def _release(editor: Editor, item: Item) -> None:
    for note in (note for note in item.notes if note.retired == "quarantined"):
        editor.amend(note.key, {"quarantine": None})


def _promote(editor: Editor, item: Item) -> None:
    for note in item.notes:
        learning.approve(editor, note.key)


def _mark_reverted(editor: Editor, item: Item) -> None:
    for note in item.notes:
        editor.amend(note.key, {"status": "reverted"}, reason=item.summary)


def _archive(editor: Editor, item: Item) -> None:
    for note in item.notes:
        editor.revise(note.key, place="archived")


def _take_side(editor: Editor, winner: StoredNote, loser: StoredNote) -> None:
    if winner.is_put_away:
        editor.revise(winner.key, place="documents")
    if not loser.is_put_away:
        editor.revise(loser.key, place="archived")


def _keep_winner(editor: Editor, item: Item) -> None:
    editor.revise(item.notes[0].key, settles=_rivals(editor.memory, item.notes[0]))


def _take_loser(editor: Editor, item: Item) -> None:
    loser, *_ = _rivals(editor.memory, item.notes[0])
    editor.revise(loser.key, **loser.state)


def _edit_skill(_: Editor, item: Item) -> None:
    skills.Proposal.model_validate(item.detail).apply()


KINDS = {
    "duplicate": Kind(
        "merge: the newer note replaces the older", "keep both", _supersede, _release
    ),
    "contradiction": Kind("the newer note replaces the older", "keep both", _supersede, _release),
    "revert": Kind("retire the notes", "keep them", _mark_reverted, _release),
    "wrong": Kind("archive the note", "keep it", _archive),
    "stale": Kind("archive the note", "keep it, and put it back in the brief", _archive),
    "quarantine": Kind("let the note be injected", "archive it", _promote, _archive),
    "unplaced": Kind(
        "let it hold everywhere (`reflect move` gives it a project)", "archive it", _widen, _archive
    ),
    "conflict": Kind("keep the current version", "take the other", _keep_winner, _take_loser),
    "guard": Kind(
        "stop every call that breaks it",
        "leave it",
        lambda editor, item: rules.choose_guard(editor, item.notes[0], "always"),
    ),
    "pin": Kind(
        "put it first in the brief (to guard it, add `forbids` with `reflect edit`)",
        "leave it",
        lambda editor, item: rules.choose_pin(editor, item.notes[0], True),
    ),
    "skill": Kind("change the skill", "leave it", _edit_skill),
    "rules file": Kind(
        "keep the note; mend the file yourself", "archive the note", lambda *_: None, _archive
    ),
    "team": Kind(
        "take the team's note, and archive yours",
        "keep yours, and mute the team's",
        lambda editor, item: _take_side(editor, *reversed(item.notes)),
        lambda editor, item: _take_side(editor, *item.notes),
    ),
    "unshare": Kind("withdraw the team's copy", "leave it with them", lambda *_: None),
    "share": Kind("send it to the team", "keep it to yourself", lambda *_: None),
}
