"""Embeddings by model and passage hash, so that each passage is embedded on one machine only."""

from collections.abc import Iterator, Sequence

import numpy as np
from pgvector import Vector
from pgvector.psycopg import register_vector

from reflect.projections.catalog import Catalog
from reflect.projections.vectors import VectorCache
from reflect.workers.sync import shared_index
from reflect.workers.sync.server import Server

_BATCH = 2000

_LACKING = """
SELECT hash FROM passages WHERE workspace = %(workspace)s
EXCEPT SELECT hash FROM vectors WHERE workspace = %(workspace)s AND model = %(model)s
"""
_FETCH = """
SELECT hash, vector_send(embedding) FROM vectors
WHERE workspace = %(workspace)s AND model = %(model)s AND hash = ANY(%(hashes)s)
"""
_ADD = """
INSERT INTO vectors VALUES (%(workspace)s, %(model)s, %(hash)s, %(embedding)b)
ON CONFLICT DO NOTHING
"""


def pull_vectors(server: Server, cache: VectorCache, notes: Catalog) -> int:
    """Fetch what the local passages lack. No hash is sent that the server did not offer."""
    needed = {hash for (hash,) in notes.db.execute("SELECT hash FROM passages")} - cache.hashes()
    if not needed:
        return 0
    offer = "SELECT hash FROM vectors WHERE workspace = %(workspace)s AND model = %(model)s"
    wanted = [hash for (hash,) in server.run(offer, model=cache.model) if hash in needed]
    for hashes in _batches(wanted):
        rows = server.run(_FETCH, model=cache.model, hashes=hashes)
        cache.put((hash, _blob(sent)) for hash, sent in rows)
    return len(wanted)


def push_vectors(server: Server, cache: VectorCache) -> int:
    """Send what the server's own passages lack, which no personal passage is among."""
    lacking = {hash for (hash,) in server.run(_LACKING, model=cache.model)}
    ours = {hash: vector for hash, vector in cache.items() if hash in lacking} if lacking else {}
    for hashes in _batches(list(ours)):
        with server.writing():
            register_vector(server.db)
            holders = shared_index.notes_by_passage(server, hashes)  # unless withdrawn meanwhile
            rows = [
                {"model": cache.model, "hash": hash, "embedding": _vector(ours[hash])}
                for hash in holders
            ]
            server.run_each(_ADD, rows)
            shared_index.add_centres(server, {key for keys in holders.values() for key in keys})
    return len(ours)


def _vector(data: bytes) -> Vector:
    return Vector(np.frombuffer(data, np.float32))


def _blob(sent: bytes) -> bytes:
    return bytes(Vector.from_binary(sent).to_numpy().astype(np.float32))


def _batches(hashes: Sequence[str]) -> Iterator[Sequence[str]]:
    return (hashes[start : start + _BATCH] for start in range(0, len(hashes), _BATCH))
