"""The first page: what an agent is told in one project."""

from collections import Counter
from datetime import timedelta
from pathlib import Path
from typing import Any

from reflect.harnesses import NAMES
from reflect.notes.shown import shown
from reflect.project import find_project
from reflect.recall.brief import brief
from reflect.recall.rulebook import Guard
from reflect.scope import Scope
from reflect.secrets import mask
from reflect.settings import injection as settings
from reflect.web.call import Call
from reflect.web.card import Card
from reflect.web.opening import EVERYWHERE, known_projects, opening_of
from reflect.web.tally import tally, today
from reflect.workers.curation.provenance import quote_of
from reflect.workers.curation.rules import Stopped, recent_stops

_MOST_LISTED = 30
_LATEST = 6
_DAYS = 28
_MOST_STOPS = 2


def projects(call: Call) -> dict[str, Any]:
    """All of them, those with most notes first; and the project and client to show at first."""
    known, counts = known_projects(call), Counter[str]()
    for key, count in call.listing.scopes().items():
        counts[known.labelled(Scope.from_key(key)).project] += count
    listed = sorted(known.all, key=lambda one: (-counts[one.name], one.name))
    started_in = find_project(call.memory.home, Path.cwd())
    last = call.memory.log.last("recall.served", kb=call.memory.kb)
    names = [*(started_in.aliases if started_in else ()), (last and last.project) or ""]
    client = last and last.data.get("harness")
    return {
        "projects": [shown({"name": one.name, "names": one.names}) for one in listed],
        "current": next((mask(one.name) for one in [*known.holding(names), *listed]), EVERYWHERE),
        "client": client if client in NAMES else NAMES[0],
    }


def overview(call: Call) -> dict[str, Any]:
    opening = opening_of(call, call.param("name"), call.param("client"))
    book, settled = opening.book, call.memory.home.settings
    given = brief(book, opening.loaded.holds, whole=True)
    here = book.here.projects
    stops = {
        key: [stop for stop in all if not here or stop.project in here]
        for key, all in recent_stops(call.memory).items()
    }
    guards = sorted(book.guards(), key=lambda one: -len(stops.get(one.note.key, [])))
    count, latest = call.listing.applying(book.here, call.now, _LATEST)
    [figures] = tally(call, today(call) - timedelta(_DAYS - 1), 1, _DAYS, here)
    return {
        "name": mask(opening.name),
        "names": shown(here),
        "off": opening.off,
        "clients": NAMES,
        "brief": given.text,
        "budget": settled[settings.BRIEF_CHARACTERS],
        "included": [
            {"id": item.hit.note.key, "lesson": item.lesson, "why": item.why}
            for item in given.items
        ],
        "left_out": [
            {"id": hit.note.key, "title": mask(hit.note.key_insight, 200), "why": hit.withheld}
            for hit in given.withheld[:_MOST_LISTED]
        ],
        "left_out_count": len(given.withheld),
        "guards_enabled": settled[settings.GUARDS],
        "guards": [_guard(one, stops.get(one.note.key, [])) for one in guards[:_MOST_LISTED]],
        "guard_count": len(guards),
        "learned": [_learned(call, card) for card in call.listing.cards(latest)],
        "memory_count": count,
        "figures": figures,
    }


def _guard(guard: Guard, stops: list[Stopped]) -> dict[str, Any]:
    kinds = {cue.kind for cue in guard.cues}
    return {
        "id": guard.note.key,
        "title": mask(guard.note.key_insight, 200),
        "guard": guard.rule.guard or "off",
        "cues": {k: [mask(c.pattern) for c in guard.cues if c.kind == k] for k in kinds},
        "stops": len(stops),
        "recent_stops": [shown(stop._asdict()) for stop in stops[:_MOST_STOPS]],
    }


def _learned(call: Call, card: Card) -> dict[str, Any]:
    return card.listed(call.now) | {"quote": mask(quote_of(call.head(card).note))}
