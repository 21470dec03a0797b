"""Fill the vector cache. Each batch is committed, so an interrupted run resumes."""

from collections.abc import Callable

from reflect.errors import Unavailable
from reflect.events.database import has_table
from reflect.home import Home
from reflect.models.embedder import load_embedder, model_name
from reflect.projections.catalog import reading
from reflect.projections.vectors import open_vectors

Progress = Callable[[int, int], None]  # done, total

_BATCH = 32


def embed_missing(
    home: Home,
    *,
    fetch: bool = False,
    most: int | None = None,
    progress: Progress = lambda *_: None,
) -> str:
    """Embed the newest `most` passages that lack a vector. Returns why it could not, or ""."""
    if (name := model_name(home)) is None:
        return ""
    with open_vectors(home, name) as cache:
        missing = _missing(home, cache.hashes())[:most]
        if not missing and not fetch:
            return ""
        try:
            model = load_embedder(name, fetch=fetch)
        except Unavailable as error:
            return f"{error}; searching by keywords only"
        for start in range(0, len(missing), _BATCH):
            hashes, texts = zip(*missing[start : start + _BATCH], strict=True)
            cache.put(zip(hashes, (vector.tobytes() for vector in model.embed(texts)), strict=True))
            progress(start + len(hashes), len(missing))
    return ""


def _missing(home: Home, known: set[str]) -> list[tuple[str, str]]:
    with reading(home) as notes:
        if not has_table(notes.db, "passages"):
            return []
        rows = notes.db.execute("SELECT hash, text FROM passages ORDER BY rowid DESC")
        return list({hash: text for hash, text in rows if hash not in known}.items())
