"""The log, worded for a person."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from reflect.errors import BadInput
from reflect.events.envelope import Event
from reflect.events.summary import summary
from reflect.secrets import mask
from reflect.text import one_line
from reflect.web.call import Call
from reflect.web.card import Card
from reflect.workers.curation.review import FINAL
from reflect.workers.curation.undo import standing

KINDS = {
    "signals": ("signal.*", "correction.*", "feedback.*"),
    "drains": ("drain.*", "transcript.*", "synthesis.*", "job.*"),
    "recalls": ("recall.*", "search.*", "guard.*"),
    "errors": ("error.raised", "*.failed"),
    "spend": ("model.answered", "model.failed"),
    "notes": ("note.*", "review.*", "undo.*", "compression.*"),
}
_PAGE, _MOST = 50, 500
_MOST_NOTES = 5
_ACTIONS = ("note.", "review.closed", "undo.")
_RUNS = ("drain.finished", "synthesis.finished")


def pulse(call: Call) -> dict[str, str]:
    """It changes whenever anything happens, and is cheap enough to ask for every second."""
    return {"latest": call.memory.log.id_at(call.memory.log.head())}


def activity(call: Call) -> list[dict[str, Any]]:
    """Newest first. `after` and `before` are positions, for following and for paging."""
    if (kind := call.param("kind")) and kind not in KINDS:
        raise BadInput(f"kind must be one of {', '.join(KINDS)}")
    before = call.number("before")
    events = call.memory.log.read(
        *KINDS.get(kind, ()),
        after=call.number("after") or 0,
        until=None if before is None else before - 1,
        kb=call.memory.kb,
        newest_first=True,
        limit=min(call.number("limit") or _PAGE, _MOST),
    )
    listed = list(events)
    stands = {event.id for event in standing(call.memory, listed)}
    return [_described(call, event, event.id in stands) for event in listed]


def _described(call: Call, event: Event, stands: bool) -> dict[str, Any]:
    kinds = [k for k, globs in KINDS.items() if any(fnmatchcase(event.type, g) for g in globs)]
    subject, usage = _subject(call, event), event.data.get("usage")
    notes = [card.pick("id", "title") for card in _notes(call, subject)]
    cause = call.memory.log.get(event.cause)
    action = cause if cause and cause.type.startswith(_ACTIONS) else event
    undone = call.memory.log.get(event.data["event"]) if event.type == "undo.applied" else None
    changes = event.type.startswith(("note.", "review.closed")) or (event.type in _RUNS and notes)
    return {
        "position": event.position,
        "id": event.id,
        "at": event.at,
        "type": event.type,
        "kind": "errors" if "errors" in kinds else next(iter(kinds), "other"),
        "summary": _summary(subject, named=bool(notes)),
        "verdict": event.data.get("verdict"),
        "moment": event.data.get("moment"),
        "undid": undone and {"type": undone.type, "verdict": undone.data.get("verdict")},
        "project": event.project and mask(event.project),
        "session": event.session,
        "notes": notes,
        "more_notes": len(_named(subject)[_MOST_NOTES:]),
        "cost_usd": usage.get("cost_usd") if isinstance(usage, dict) else None,
        "action": action.id,  # events that share it are undone together
        "undoable": bool(stands and changes and subject.data.get("kind") not in FINAL),
    }


def _subject(call: Call, event: Event) -> Event:
    """A verdict is described by its question. A held note is its own, and is named by its key."""
    if event.type != "review.closed":
        return event
    item = str(event.data.get("item"))
    return call.memory.log.get(item) or event._replace(data={"key": item.partition("-")[2]})


def _summary(event: Event, *, named: bool) -> str:
    """`named` if the titles of its notes are shown, which say more than a file name."""
    data = event.data
    if event.type in ("recall.served", "guard.stopped"):
        return mask(str(data.get("query") or data.get("call") or ""))
    if event.type == "undo.applied":
        return ""
    if event.type.startswith("note.") and named:
        text = {"sidecar": "entities only", "undo": ""}.get(data.get("by", ""), data.get("reason"))
    elif event.type in ("model.called", "model.answered"):
        text = f"{data.get('model') or data.get('writer')}, for the {data.get('purpose')}"
    elif event.type == "drain.finished" and data.get("outcome") == "ok":
        text = "" if named else "nothing new to learn"
    else:
        return summary(event)
    return one_line(mask(str(text or "")), 120)


def _named(event: Event) -> list[Any]:
    listed = event.data.get("notes") or event.data.get("ids")
    return listed if isinstance(listed, list) else []


def _notes(call: Call, event: Event) -> Iterator[Card]:
    for item in [event.data.get("key"), *_named(event)[:_MOST_NOTES]]:
        name = item.get("key") if isinstance(item, dict) else item
        if isinstance(name, str) and (card := call.listing.anywhere(name)):
            yield card
