"""The graph projection as networkx, cut down to the notes that a search may return."""

import sqlite3
from collections.abc import Collection
from typing import TypeAlias

import networkx

from reflect.notes.terms import terms

EntityGraph: TypeAlias = "networkx.Graph[str]"


def load(db: sqlite3.Connection, allowed: Collection[int]) -> EntityGraph:
    """Nodes have `notes`, `entity_type` and `description`; edges `weight` and `description`."""
    graph: EntityGraph = networkx.Graph()
    mentioned: dict[int, list[str]] = {}
    for note, entity, _, type, description in db.execute("SELECT * FROM mentions"):
        if note in allowed:
            _node(graph, entity, note).update(entity_type=type, description=description)
            mentioned.setdefault(note, []).append(entity)
    for note, source, target, type, _, strength in db.execute("SELECT * FROM relations"):
        if note in allowed and source != target:
            _node(graph, source, note)
            _node(graph, target, note)
            _join(graph, source, target, strength, f"{source} {type.replace('_', ' ')} {target}")
    # Sharing a note is a weak tie, and the only one where a sidecar lists no relationships.
    for entities in mentioned.values():
        hub = max(entities, key=lambda entity: (len(graph.nodes[entity]["notes"]) == 1, entity))
        for entity in entities:
            if entity != hub and not graph.has_edge(hub, entity):
                _join(graph, hub, entity, 1, "")
    return graph


def named_in(graph: EntityGraph, text: str) -> list[str]:
    """The entities whose every word is in the text."""
    words, lowered = set(terms(text)), text.lower()
    return [
        entity
        for entity in graph
        if entity[:3] in lowered and (own := terms(entity)) and words.issuperset(own)
    ]


def _node(graph: EntityGraph, entity: str, note: int) -> dict[str, object]:
    if entity not in graph:
        graph.add_node(entity, notes=set(), entity_type="concept", description="")
    graph.nodes[entity]["notes"].add(note)
    return graph.nodes[entity]


def _join(graph: EntityGraph, one: str, other: str, weight: int, description: str) -> None:
    before = graph.get_edge_data(one, other, {"weight": 0})["weight"]
    graph.add_edge(one, other, weight=before + weight, description=description)
