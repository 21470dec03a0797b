"""Models, and the daemon that keeps them loaded."""

from reflect.settings.lookup import Setting

EMBED_MODEL = Setting(
    "models.embed",
    "REFLECT_EMBED_MODEL",
    "all-MiniLM-L6-v2",
    "The embedding model; `none` for keywords only.",
)
RERANK_MODEL = Setting(
    "recall.cross_encoder.model",
    "REFLECT_CE_MODEL",
    "ms-marco-MiniLM-L-6-v2",
    "The cross-encoder of `rerank` and `search --rerank`.",
)
NO_DAEMON = Setting("daemon.off", "REFLECT_NO_DAEMON", False, "Never start or ask the daemon.")
IDLE_SECONDS = Setting(
    "daemon.idle_sec", "REFLECT_IDLE_TIMEOUT", 1800.0, "Idle seconds before it exits; 0 for never."
)
DAEMON_SECONDS = Setting(
    "daemon.timeout_sec", "REFLECT_DAEMON_TIMEOUT", 120.0, "Seconds a command waits for the daemon."
)
