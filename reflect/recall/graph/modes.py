"""Reorder and widen the hybrid ranking through the graph, and describe what was walked."""

from collections import Counter
from collections.abc import Collection
from math import log

from reflect.projections.catalog import Catalog
from reflect.recall.graph import entities
from reflect.recall.graph.communities import communities, has_graphrag, report
from reflect.recall.graph.entities import EntityGraph
from reflect.recall.query import Hit, Query
from reflect.secrets import mask

_HOP = 0.5  # what is left of a score after one step
_ANCHORS = 3  # best hybrid hits whose entities join those that the query names
_MOST_ENTITIES = 20
_MOST_REPORTS = 3


def rerank(notes: Catalog, query: Query, seeds: list[Hit], allowed: Collection[int]) -> list[Hit]:
    """`seeds` is the hybrid ranking, best first. Notes that only the graph reaches are added."""
    graph = entities.load(notes.db, allowed)
    relevance = {hit.note.number: 1 / rank for rank, hit in enumerate(seeds, 1)}
    if query.mode == "local":
        arm, reached = "neighbourhood", _neighbourhood(graph, _starts(graph, query, seeds))
    else:
        arm, reached = "community", _by_community(graph, relevance)
    top = max(reached.values(), default=0) or 1
    # A neighbourhood adds to the hybrid order; a community sets the order, best member first.
    own, walked = (1.0, _HOP) if query.mode == "local" else (_HOP, 1.0)
    scores = {
        number: own * relevance.get(number, 0) + walked * reached.get(number, 0) / top
        for number in sorted(relevance.keys() | reached.keys())
    }
    parts = {hit.note.number: hit.parts for hit in seeds}
    return [
        Hit(note, scores[number], parts.get(number, {}) | {arm: reached.get(number, 0) / top})
        for number in sorted(scores, key=lambda number: -scores[number])[: query.limit]
        for note in notes.where("number = ?", [number])
    ]


def context(notes: Catalog, query: Query, hits: list[Hit], allowed: Collection[int]) -> str:
    """What goes before the notes in a search's `context`: community reports, or entities."""
    graph = entities.load(notes.db, allowed)
    found = [hit.note.number for hit in hits]
    if query.mode == "global":
        home = {note: group for group in communities(graph) for note in group.notes}
        chosen = {home[note].entities[0]: home[note] for note in found if note in home}
        groups = list(chosen.values())[:_MOST_REPORTS]
        return "\n\n".join(report(notes, graph, group, found) for group in groups)
    starts = [entity for entity, _ in _starts(graph, query, hits).most_common(_MOST_ENTITIES)]
    if has_graphrag():
        from reflect.recall.graph.graphrag import local_context

        return mask(local_context(notes, graph, starts, found))
    ties = {tie["description"] for *_, tie in graph.edges(starts, data=True)} - {""}
    lines = [f"Entities: {', '.join(starts)}", *(f"- {tie}" for tie in sorted(ties)[:40])]
    return mask("\n".join(lines)) if starts else ""


def _starts(graph: EntityGraph, query: Query, seeds: list[Hit]) -> Counter[str]:
    """Where the walk begins, weighted."""
    starts: Counter[str] = Counter(
        dict.fromkeys(entities.named_in(graph, query.text), 2 * _ANCHORS)
    )
    for rank, hit in enumerate(seeds[:_ANCHORS]):
        for entity, node in graph.nodes(data=True):
            if hit.note.number in node["notes"]:
                starts[entity] += _ANCHORS - rank
    return starts


def _neighbourhood(graph: EntityGraph, starts: Counter[str]) -> dict[int, float]:
    """One hop along relationships, then on to the notes. Common entities count for less."""
    active: dict[str, float] = dict(starts)
    for entity, weight in starts.items():
        total = sum(tie["weight"] for tie in graph[entity].values())
        for neighbour, tie in graph[entity].items():
            active[neighbour] = active.get(neighbour, 0) + _HOP * weight * tie["weight"] / total
    reached: dict[int, float] = {}
    for entity, strength in active.items():
        mentions = graph.nodes[entity]["notes"]
        for note in mentions:
            reached[note] = reached.get(note, 0) + strength / log(1 + len(mentions)) ** 2
    return reached


def _by_community(graph: EntityGraph, relevance: dict[int, float]) -> dict[int, float]:
    """Every member shares its community's best hybrid hits."""
    reached: dict[int, float] = {}
    for community in communities(graph):
        best = sorted((relevance.get(note, 0) for note in community.notes), reverse=True)
        if score := sum(best[:_ANCHORS]):
            reached |= dict.fromkeys(community.notes, score)
    return reached
