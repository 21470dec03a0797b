"""Run a model in the warm daemon, or in this process when the daemon fails in any way."""

from binascii import a2b_base64
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reflect.home import Home
from reflect.models import hub, wire
from reflect.models.embedder import load_embedder, name_or_folder, require_embedder
from reflect.settings import models

if TYPE_CHECKING:
    from reflect.models.minilm import Vectors


class ServedEmbedder:
    """An `Embedder` that costs nothing to make. Using it may raise `Unavailable`."""

    def __init__(self, home: Home, name: str, *, fetch: bool = False) -> None:
        self.home, self.name, self.fetch = home, name, fetch

    def embed(self, texts: Sequence[str]) -> "Vectors":
        import numpy as np

        return np.array([np.frombuffer(blob, np.float32) for blob in self.blobs(texts)])

    def blobs(self, texts: Sequence[str]) -> list[bytes]:
        """Unit vectors as float32 bytes, without importing numpy if the daemon answers."""
        require_embedder(self.name, fetch=self.fetch)
        request = {"op": "embed", "model": self.name, "texts": list(texts)}
        try:
            return [a2b_base64(vector) for vector in wire.ask(self.home, request)["vectors"]]
        except wire.NoAnswer:
            model = load_embedder(self.name, fetch=self.fetch)
            return [vector.tobytes() for vector in model.embed(texts)]


def reranker_name(home: Home, flag: str | None = None) -> str:
    name = name_or_folder(home, home.settings.unless(flag, models.RERANK_MODEL))
    return hub.repository_of(name, "cross-encoder")


def rerank(
    home: Home, query: str, texts: Sequence[str], *, model: str | None = None, batch_size: int = 20
) -> list[float]:
    """The cross-encoder's logit for each text; higher is better. Raises `Unavailable`."""
    from reflect.models.transformers import load_reranker, require_reranker

    require_reranker()
    if not texts:
        return []
    name = reranker_name(home, model)
    job = {"model": name, "query": query, "texts": list(texts), "batch_size": batch_size}
    try:
        return list(wire.ask(home, {"op": "rerank"} | job)["scores"])
    except wire.NoAnswer:
        return load_reranker(name).score(query, texts, batch_size)
