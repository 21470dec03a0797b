"""The drain and the language model behind it."""

from reflect.settings.lookup import Setting

WRITER = Setting("drain.writer", "REFLECT_DRAIN_WRITER", "auto", "Who writes the notes.")
MODEL = Setting("drain.model", "REFLECT_DRAIN_MODEL", "sonnet", "The writer's model.")
TIMEOUT = Setting("drain.timeout", "REFLECT_DRAIN_TIMEOUT", 180.0, "Seconds for one model call.")
MAX_TURNS = Setting("drain.max_turns", "REFLECT_DRAIN_MAX_TURNS", 3, "Turns for one model call.")
MAX = Setting("drain.max", "REFLECT_DRAIN_MAX", 3, "Transcripts in one run.")
DAILY_MAX = Setting("drain.daily_max", "REFLECT_DRAIN_DAILY_MAX", 20, "Model calls in a UTC day.")
DAILY_USD = Setting("drain.daily_usd", "REFLECT_DRAIN_DAILY_USD", 2.0, "Dollars in a UTC day.")
DEBOUNCE = Setting(
    "drain.debounce_sec", "REFLECT_DRAIN_DEBOUNCE_SEC", 600, "Least seconds between runs."
)
CLAUDE_BIN = Setting("drain.claude_bin", "REFLECT_DRAIN_CLAUDE_BIN", "claude", "Claude Code.")
CWD = Setting("drain.cwd", "REFLECT_DRAIN_CWD", "~", "The writer's working folder.")
