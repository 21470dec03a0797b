"""The embedding model that the settings name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from reflect.home import Home
from reflect.settings import models

if TYPE_CHECKING:
    from reflect.models.minilm import Vectors

BUILT_IN = models.EMBED_MODEL.default


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """One unit vector a text."""


_loaded: dict[str, Embedder] = {}


def model_name(home: Home) -> str | None:
    """None means keywords only."""
    name = name_or_folder(home, home.settings[models.EMBED_MODEL])
    return None if name.lower() in ("none", "") else name.removeprefix("sentence-transformers/")


def name_or_folder(home: Home, setting: str) -> str:
    """A folder is made absolute, as the daemon runs elsewhere."""
    name = setting.strip()
    return str(home.path(name)) if name.startswith(("/", "~", ".")) else name


def load_embedder(name: str, *, fetch: bool = False) -> Embedder:
    """Loads once. Raises `Unavailable` with the reason. Only `fetch` uses the network."""
    if name not in _loaded:
        if name == BUILT_IN:
            from reflect.models.minilm import MiniLM

            _loaded[name] = MiniLM(fetch=fetch)
        else:
            from reflect.models.transformers import SentenceModel

            _loaded[name] = SentenceModel(name, fetch=fetch)
    return _loaded[name]


def require_embedder(name: str, *, fetch: bool = False) -> None:
    """Raise what `load_embedder` would for a missing model, without loading one that is there."""
    from reflect.models import hub

    if name == BUILT_IN:
        hub.minilm_files(fetch=fetch)
    elif not (hub.has_sentence_transformers() and hub.is_downloaded(name)):
        load_embedder(name, fetch=fetch)
