"""Rank notes by the sum of z-scores of keywords, best passage and mean passage."""

from datetime import datetime
from statistics import fmean, pstdev

from reflect.clock import stamp
from reflect.events.database import has_table
from reflect.home import Home
from reflect.models.embedder import Embedder
from reflect.notes.terms import terms
from reflect.projections.catalog import Catalog, reading
from reflect.projections.vectors import read_vectors
from reflect.recall.query import MOST_CHARACTERS, Hit, Query

Scores = dict[int, float]

_RELATED = 0.25  # a cosine below this is noise


def search(home: Home, query: Query, now: datetime, model: Embedder | None = None) -> list[Hit]:
    """The best notes first. Without a model, keywords alone rank."""
    with reading(home) as notes:
        return rank(home, notes, query, now, model)


def rank(
    home: Home,
    notes: Catalog,
    query: Query,
    now: datetime,
    model: Embedder | None,
    *,
    scoped: bool = False,
) -> list[Hit]:
    if not has_table(notes.db, "search_text"):
        return []
    text = query.text[:MOST_CHARACTERS]
    allowed = _allowed(notes, query, now, scoped)
    arms = {"keywords": _keywords(notes, text)}
    if model:
        arms |= _vectors(home, notes, text, model)
    related = {number for number, cosine in arms.get("passage", {}).items() if cosine > _RELATED}
    fused = dict.fromkeys((arms["keywords"].keys() | related) & allowed, 0.0)
    for scores in arms.values() if fused else ():
        values = [scores.get(number, 0.0) for number in allowed]
        mean, spread = fmean(values), pstdev(values) or 1.0
        for number in fused:
            fused[number] += (scores.get(number, 0.0) - mean) / spread
    return [
        Hit(note, fused[number], {arm: scores.get(number, 0.0) for arm, scores in arms.items()})
        for number in sorted(fused, key=lambda number: -fused[number])[: query.limit]
        for note in notes.where("number = ?", [number])
    ]


def _allowed(notes: Catalog, query: Query, now: datetime, scoped: bool) -> set[int]:
    rows = notes.db.execute(
        """SELECT number, key, only_in FROM notes
           WHERE ? OR retired = '' AND coalesce(expires > ?, 1)""",
        [query.include_retired, stamp(now)],
    )
    return {
        number
        for number, key, only_in in rows
        if key not in query.exclude and not (scoped and only_in and only_in not in query.projects)
    }


def _keywords(notes: Catalog, text: str) -> Scores:
    if not (words := terms(text)):
        return {}
    ranked = "SELECT rowid, -bm25(search_text, 4, 2, 1) FROM search_text WHERE search_text MATCH ?"
    return dict(notes.db.execute(ranked, [" OR ".join(f'"{word}"' for word in words)]))


def _vectors(home: Home, notes: Catalog, text: str, model: Embedder) -> dict[str, Scores]:
    import numpy as np

    cache = read_vectors(home, model.name)
    asked = model.embed([text])[0]
    by_note: dict[int, list[bytes]] = {}
    for number, hash in notes.db.execute("SELECT note, hash FROM passages"):
        if hash in cache:
            by_note.setdefault(number, []).append(cache[hash])
    best, whole = {}, {}
    for number, blobs in by_note.items():
        matrix = np.frombuffer(b"".join(blobs), dtype=np.float32).reshape(len(blobs), -1)
        centre = matrix.mean(axis=0)
        best[number] = float((matrix @ asked).max())
        whole[number] = float(centre @ asked / np.linalg.norm(centre))
    return {"passage": best, "whole": whole}
