"""The embedding model that the settings name."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Protocol

from reflect.errors import Unavailable
from reflect.home import Home
from reflect.settings import models

if TYPE_CHECKING:
    from reflect.models.minilm import Vectors


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """One unit vector a text."""


def model_name(home: Home) -> str | None:
    """None means keywords only."""
    name = home.settings[models.EMBED_MODEL].strip()
    return None if name.lower() == "none" else name.removeprefix("sentence-transformers/")


@cache
def load_embedder(name: str, *, fetch: bool = False) -> Embedder:
    """Raises `Unavailable` with the reason. Only `fetch` uses the network."""
    from reflect.models.minilm import MiniLM

    if name != MiniLM.name:
        raise Unavailable(f"the model {name} needs the [graph] extra")
    return MiniLM(fetch=fetch)
