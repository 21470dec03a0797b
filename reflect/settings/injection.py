"""What is delivered, and how much `reflect recall` prints."""

from reflect.settings.lookup import Setting

BRIEF_CHARACTERS = Setting(
    "brief.max_chars", "REFLECT_BRIEF_MAX_CHARS", 3000, "Characters in the brief. 0 gives none."
)
GUARDS = Setting(
    "guards.enabled", "REFLECT_GUARDS", True, "Stop a call that breaks a rule. If not, only remind."
)
RECALL_LIMIT = Setting("recall.limit", "REFLECT_RECALL_LIMIT", 3, "Notes from `reflect recall`.")
RECALL_CHARACTERS = Setting(
    "recall.max_chars", "REFLECT_RECALL_MAX_CHARS", 1500, "Characters from `reflect recall`."
)
FLEET_BACKEND = Setting(
    "fleet.memory_backend",
    "FLEET_MEMORY_BACKEND",
    "reflect",
    "In Hermes: `reflect` delivers, `shadow` only measures, `bank` does neither.",
)
