"""Lists of notes."""

from typing import Any

from reflect.projections.cards import FACETS
from reflect.recall import client
from reflect.recall.completion import completed
from reflect.recall.query import MOST_CHARACTERS, Query
from reflect.web.call import Call

_PAGE_OF_RESULTS = 25
_BEST_MATCHES = 100  # with or without filters, so that a count beside one is what it then shows
_MOST_FACET_VALUES = 40


def memories(call: Call) -> list[dict[str, Any]]:
    numbers = call.listing.matching(_filters(call), call.param("sort", "file"))
    return [card.listed(call.now) for card in call.listing.cards(call.paged(numbers))]


def search(call: Call) -> list[dict[str, Any]]:
    scores, sort = _matches(call), call.param("sort")
    numbers = call.listing.matching(_filters(call), sort or "file", list(scores))
    if not sort:
        numbers = list(filter(set(numbers).__contains__, scores))
    asked = frozenset(call.param("q").lower().split())
    if sort == "score":  # a tag that was asked for raises it, which SQL does not know
        scored = {c.number: c.browse_score(call.now, asked) for c in call.listing.cards(numbers)}
        numbers = sorted(scored, key=scored.__getitem__, reverse=True)
    return [
        card.listed(call.now, asked) | {"match_score": round(scores[card.number], 4)}
        for card in call.listing.cards(call.paged(numbers, _PAGE_OF_RESULTS))
    ]


def facets(call: Call) -> dict[str, dict[str, int]]:
    among = list(_matches(call, again=True)) if call.param("q") else None
    if filters := _filters(call):
        among = call.listing.matching(filters, "file", among)
    shown = (name for name in FACETS if name != "entity")  # the graph is for exploring those
    counts = {name: call.listing.counts(name, among) for name in shown}
    commonest = {name: dict(values[:_MOST_FACET_VALUES]) for name, values in counts.items()}
    return commonest | {"distinct": {name: len(values) for name, values in counts.items()}}


def chains(call: Call) -> list[list[dict[str, Any]]]:
    return [
        [card.listed(call.now) for card in chain] for chain in call.paged(call.listing.chains())
    ]


def archived(call: Call) -> list[dict[str, Any]]:
    places = ("archived", "forgotten") if call.flag("all") else ("archived",)
    cards = call.listing.cards(call.paged(call.listing.in_places(*places)))
    if call.flag("all"):
        return [card.listed(call.now) | card.pick("place") for card in cards]
    return [card.pick("id", "title", "confidence", "type", "scope") for card in cards]


def _filters(call: Call) -> list[tuple[str, str]]:
    given = call.request.query_params.multi_items()
    return [(name, value) for name, value in given if name in FACETS and value]


def _matches(call: Call, *, again: bool = False) -> dict[int, float]:
    """The scores of what `reflect search` finds, in its order, by the notes' numbers.

    `again` takes the results that were just listed, if they are for the same query.
    """
    text = call.param("q")[:MOST_CHARACTERS]
    if call.flag("complete"):
        text = completed(call.memory.notes.db, text)
    asked_for = (call.number("offset") or 0) + (call.number("limit") or 0)
    query = Query(text, max(asked_for, _BEST_MATCHES), include_retired=call.flag("all"))
    if again and (listed := call.listing.searches.get(query)):
        return listed
    found = {hit.note.number: hit.score for hit in client.search(call.memory.home, query, call.now)}
    call.listing.searches.clear()
    call.listing.searches[query] = found
    return found
