"""Sessions, and the story of one: what the agent was told, stopped from doing, and taught."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from reflect.events.envelope import Event
from reflect.notes.shown import shown
from reflect.web.call import Call
from reflect.web.reasons import in_words
from reflect.web.tally import SUMS, rows

_TEACHINGS = ("signal.correction", "signal.rule", "signal.skim", "signal.permission")
_TOLD = ("recall.served", "guard.stopped", "correction.repeated", *_TEACHINGS)
_LEARNED = ("note.captured", "note.revised", "note.superseded")
_FIGURES = ", ".join(SUMS[name] for name in ("delivered", "stopped", "repeated", "characters"))
_FACTS = ("moment", "query", "call", "broke", "quote", "injected", "agent", "characters", "reason")


def sessions(call: Call) -> list[dict[str, Any]]:
    """The latest first."""
    latest = f"""SELECT session FROM reflect_log WHERE type IN {_TOLD} AND kb = ? AND session > ''
                 GROUP BY session ORDER BY max(at) DESC"""
    names = [row["session"] for row in rows(call, latest, [call.memory.kb])]
    learned = _learned_in(call, page := call.paged(names, 50))
    return [_summary(call, name) | {"learned": len(learned[name])} for name in page]


def story(call: Call) -> dict[str, Any]:
    name, log = call.param("id"), call.memory.log
    events = list(log.read(*_TOLD, *_LEARNED, session=name, kb=call.memory.kb))
    learned = _learned_in(call, [name])[name]
    for key in learned - {e.data.get("key") for e in events if e.type == "note.captured"}:
        events += log.read("note.captured", kb=call.memory.kb, note=key, limit=1)
    events.sort(key=lambda event: (event.at, event.position))
    steps = [_step(call, event) for event in events if event.data.get("by") != "sidecar"]
    return _summary(call, name) | {"learned": len(learned), "steps": steps}


def _learned_in(call: Call, sessions: Sequence[str]) -> dict[str, set[str]]:
    """Notes' keys. A run of the writer reads several sessions, so only the note may name one."""
    among = "IN (SELECT value FROM json_each(?) WHERE value != '')"
    captured = f"""SELECT session, json_extract(data, '$.key') FROM reflect_log
                   WHERE session {among} AND +type = 'note.captured' AND kb = ?"""
    taught = f"SELECT taught_in, key FROM rules JOIN notes ON number = note WHERE taught_in {among}"
    memory, keys = call.memory, defaultdict(set)
    for session, key in (
        *memory.log.db.execute(captured, [json.dumps(sessions), memory.kb]),
        *memory.notes.db.execute(taught, [json.dumps(sessions)]),
    ):
        keys[session].add(key)
    return keys


def _summary(call: Call, name: str) -> dict[str, Any]:
    query = f"""SELECT ?1 AS id, min(at) AS started, max(project) AS project, {_FIGURES},
            max(json_extract(data, '$.harness')) AS client,
            (SELECT coalesce(json_extract(data, '$.query'), json_extract(data, '$.quote')) AS said
             FROM reflect_log WHERE session = ?1 AND +type IN {_TOLD} AND said > ''
             ORDER BY position) AS about
        FROM reflect_log WHERE session = ?1 AND +type IN {_TOLD} AND kb = ?2"""
    return dict(shown(rows(call, query, [name, call.memory.kb])[0]))


def _step(call: Call, event: Event) -> dict[str, Any]:
    named = event.data.get("notes") or [event.data] * ("key" in event.data)
    notes = [_note(call, one) for one in named]
    facts = {name: event.data[name] for name in _FACTS if name in event.data}
    return {"event": event.id, "at": event.at, "type": event.type, "notes": notes, **shown(facts)}


def _note(call: Call, named: dict[str, Any]) -> dict[str, Any]:
    """A note may be gone by now, and a rule that was only just typed never had a key."""
    card = call.listing.anywhere(named["key"]) if named.get("key") else None
    gone = "A note that is gone" if named.get("key") else "A rule that was just typed"
    why = shown(in_words(named["why"])) if named.get("why") else ""
    return {"id": card and card.id, "title": card.title if card else gone, "why": why}
