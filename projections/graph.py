"""The entities that notes mention, and the relationships between them."""

import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from reflect.errors import BadInput
from reflect.home import Home
from reflect.notes.sidecar import declared, read_sidecar
from reflect.projections.catalog import Catalog, StoredNote
from reflect.projections.notes import NoteFollower
from reflect.text import printable

if TYPE_CHECKING:
    import networkx

GRAPH_FILE = "nano_graphrag_cache/graph_chunk_entity_relation.graphml"


class Graph(NoteFollower):
    name = "graph"
    tables = ("mentions", "relations")
    slow_files = True
    schema = """
    CREATE TABLE mentions (
        note INTEGER, entity TEXT, label TEXT, type TEXT, description TEXT,
        PRIMARY KEY (note, entity)
    ) WITHOUT ROWID;
    CREATE INDEX mentions_entity ON mentions (entity);
    CREATE TABLE relations (
        note INTEGER, source TEXT, target TEXT, type TEXT, description TEXT, strength INTEGER,
        PRIMARY KEY (note, source, target, type)
    ) WITHOUT ROWID;
    """

    def index(self, stored: StoredNote) -> None:
        if stored.place != "documents":
            return
        revision = Catalog(self.db).revision(stored)
        try:
            found = read_sidecar(revision.sidecar) if revision.sidecar else declared(revision.note)
        except BadInput:  # reported when the file was read
            found = declared(revision.note)
        for name, type, description in found.entities:
            row = {"label": name, "type": type, "description": description}
            self.insert("mentions", note=stored.number, entity=name.lower(), **row)
        for link in found.relationships:
            link = link._replace(source=link.source.lower(), target=link.target.lower())
            self.insert("relations", note=stored.number, **link._asdict())

    def files(self, home: Home) -> Mapping[Path, Callable[[], bytes]]:
        return {home.kb / GRAPH_FILE: self._graphml}

    def _graphml(self) -> bytes:
        import networkx

        return "\n".join([*networkx.generate_graphml(entity_graph(self.db)), ""]).encode()


def entity_graph(db: sqlite3.Connection) -> "networkx.Graph[str]":
    """Entities joined by weighted relationships, in an order that the log's order cannot change."""
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    entities = "SELECT entity, min(type), max(description) FROM mentions GROUP BY entity"
    for name, type, description in (map(printable, row) for row in db.execute(entities)):
        graph.add_node(name, entity_type=type, description=description)
    links = """SELECT min(source, target), max(source, target), max(description), total(strength)
               FROM relations WHERE source != target GROUP BY 1, 2"""
    for *texts, weight in db.execute(links):
        source, target, description = map(printable, texts)
        graph.add_edge(source, target, weight=weight, description=description)
    return graph
