"""A person's say over a rule. Each reply names the `event` that undoes it."""

from typing import cast, get_args

from reflect.errors import BadInput
from reflect.notes.applies import stated
from reflect.projections.catalog import StoredNote
from reflect.recall.rulebook import bans_of, rule_of
from reflect.secrets import mask
from reflect.web.call import BY, Call, Refused, Reply
from reflect.web.opening import EVERYWHERE
from reflect.workers import projects
from reflect.workers.curation import actions, rules
from reflect.workers.notes import adding


def remember(call: Call) -> Reply:
    where = projects.scope_named(call.memory, call.text("project", EVERYWHERE)).key or None
    return _changed(call, adding.remember(call.memory, call.text("text"), project=where, by=BY))


def reword(call: Call) -> Reply:
    return _changed(call, actions.fix(call.memory, _key(call), call.text("text"), by=BY))


def pin(call: Call) -> Reply:
    if not isinstance(pinned := call.body.get("pinned", ""), bool | None):
        raise BadInput("`pinned` must be true, false or null")
    return _changed(call, rules.pin(call.memory, _key(call), pinned, by=BY))


def guard(call: Call) -> Reply:
    if (level := call.text("level")) not in get_args(rules.Level):
        raise BadInput("`level` must be once, always or off")
    note = call.memory.notes.find(_key(call))
    if "always" in (level, rule_of(call.memory.notes, note).guard) and not call.is_from_the_page:
        raise Refused(403, "only the person sets or lifts `always`, on the page or in a terminal")
    forbids, protects = call.texts("forbids"), call.texts("protects")
    if not all(any(map(str.isalnum, pattern)) for pattern in forbids + protects):
        raise BadInput("name a command or a path, such as `git push --force` or `db/*.sql`")
    bans = stated(None, forbids=forbids, protects=protects)
    chosen = cast(rules.Level, level)
    return _changed(call, rules.set_guard(call.memory, note.key, chosen, by=BY, bans=bans))


def move(call: Call) -> Reply:
    scope = projects.scope_named(call.memory, call.text("project"))
    return _changed(call, actions.rescope(call.memory, _key(call), scope, by=BY))


def _key(call: Call) -> str:
    return call.listing.find(call.id, "documents", "team").key


def _changed(call: Call, note: StoredNote) -> Reply:
    """New words or a new place may replace another note, or raise a question."""
    older = (call.listing.anywhere(e.data["key"]) for e in call.appended("note.superseded"))
    return {
        "ok": True,
        "id": note.id,
        "event": call.action(),
        "lesson": mask(note.key_insight),
        "bans": list(map(mask, bans_of(call.memory.notes, note))),
        "replaced": [card.title for card in older if card],
        "in_review": bool(call.appended("review.opened")),
    }
