"""Embedding models."""

from reflect.settings.lookup import Setting

EMBED_MODEL = Setting(
    "models.embed",
    "REFLECT_EMBED_MODEL",
    "all-MiniLM-L6-v2",
    "The embedding model; `none` for keywords only.",
)
