"""Changes, each through the operation that the command line uses."""

from reflect.errors import BadInput, NotFound
from reflect.files import digest
from reflect.notes.checks import complaints
from reflect.notes.diff import diff
from reflect.notes.layout import FOLDERS
from reflect.notes.shown import shown
from reflect.secrets import mask
from reflect.text import decode
from reflect.web.call import BY, Call, Refused, Reply
from reflect.web.editing import as_saved, with_keys_changed_since
from reflect.workers.curation import actions
from reflect.workers.curation.undo import ChangedSince, undo
from reflect.workers.notes.locking import editing


def archive(call: Call) -> Reply:
    card = call.listing.find(call.id, "documents", "archived")
    actions.archive(call.memory, card.key, by=BY)
    return _changed(call, card.id, archived=True)


def archive_many(call: Call) -> Reply:
    """As many as can be; `failed` says why each of the others stays."""
    if not (ids := call.texts("ids")):
        raise BadInput("`ids` must name at least one note")
    keys, failed = {}, {}
    for id in ids:
        if not (card := call.listing.anywhere(id, "documents")):
            failed[id] = "not found"
        elif (taken := call.memory.home.kb / FOLDERS["archived"] / card.file).exists():
            failed[id] = f"{taken} already exists"
        else:
            keys[id] = card.key
    actions.archive_all(call.memory, list(keys.values()), by=BY)
    return {"ok": not failed, "archived": list(keys), "failed": failed, "event": call.action()}


def restore(call: Call) -> Reply:
    card = call.listing.find(call.id, "archived", "forgotten", "documents")
    actions.restore(call.memory, card.key, by=BY)
    return _changed(call, card.id, archived=False)


def confidence(call: Call) -> Reply:
    card, value = call.listing.find(call.id), call.text("value", "")
    if not call.head(card).note.header and call.body.get("add_frontmatter") is not True:
        raise BadInput(f"{card.id} has no frontmatter; send `add_frontmatter: true` to add one")
    changed = actions.set_confidence(call.memory, card.key, value, by=BY)
    return _changed(call, card.id, confidence=changed.confidence)


def edit(call: Call) -> Reply:
    """With `base`, the text that was edited, keys that changed meanwhile are carried over."""
    card, text, revision = call.listing.find(call.id), call.text("text"), call.text("revision")
    with editing(call.memory):
        head = call.head(card)
        mine = content = as_saved(text, head.content)
        if digest(head.content) != revision:
            base = call.text("base", "")
            if not (merged := base and with_keys_changed_since(base, head.content, mine)):
                message = f"{card.file} changed on disk while it was being edited"
                lost = diff(decode(head.content), text)
                raise Refused(409, message, diff=lost, revision=digest(head.content))
            content = merged
        actions.rewrite(call.memory, card.key, content, based_on=head.content, by=BY)
    # The revision of what was sent, so that a further edit of that text is merged in its turn.
    return _changed(call, card.id, revision=digest(mine), warnings=shown(complaints(content)))


def unknown_action(call: Call) -> Reply:
    raise NotFound("unknown action")


def undo_event(call: Call) -> Reply:
    try:
        notes = undo(call.memory, call.id, force=call.body.get("force") is True)
    except ChangedSince:
        raise BadInput("a note has changed since then, so undo the later change first") from None
    now = [{"title": mask(note.title), "status": note.status(call.now)} for note in notes]
    return {"ok": True, "notes": [note.id for note in notes], "now": now}


def _changed(call: Call, id: str, **facts: object) -> Reply:
    # Only the GraphML file lags, until the next reindex.
    return {"ok": True, "id": id, **facts, "event": call.action(), "graph_index_stale": True}
