"""Embeddings by model and passage hash. A cache, not a projection: it survives replay."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from reflect.events.database import connect, connect_to_read, has_table, transaction
from reflect.home import Home

_SCHEMA = """CREATE TABLE IF NOT EXISTS vectors (
    model TEXT, hash TEXT, vector BLOB, PRIMARY KEY (model, hash)
)"""


class VectorCache:
    """Vectors are float32 bytes."""

    def __init__(self, db: sqlite3.Connection, model: str) -> None:
        self.db, self.model = db, model

    def hashes(self) -> set[str]:
        rows = self.db.execute("SELECT hash FROM vectors WHERE model = ?", [self.model])
        return {hash for (hash,) in rows}

    def items(self) -> Iterator[tuple[str, bytes]]:
        return self.db.execute("SELECT hash, vector FROM vectors WHERE model = ?", [self.model])

    def put(self, vectors: Iterable[tuple[str, bytes]]) -> None:
        with transaction(self.db):
            rows = ((self.model, hash, vector) for hash, vector in vectors)
            self.db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)


@contextmanager
def open_vectors(home: Home, model: str) -> Iterator[VectorCache]:
    with closing(connect(home.vectors)) as db:
        db.execute(_SCHEMA)
        yield VectorCache(db, model)


def read_vectors(home: Home, model: str) -> dict[str, bytes]:
    if (db := connect_to_read(home.vectors)) is None:
        return {}
    with closing(db):
        return dict(VectorCache(db, model).items()) if has_table(db, "vectors") else {}
