"""Instant notes, sessions with no signal, the idle sweep and the watchdog."""

from reflect.settings.lookup import Setting

INSTANT_NOTES = Setting(
    "capture.instant_notes", "REFLECT_INSTANT_NOTES", True, "Make a clear rule a note at once."
)
LEARN_FROM_SCRIPTS = Setting(
    "capture.learn_from_scripts",
    "REFLECT_LEARN_FROM_SCRIPTS",
    False,
    "Learn from headless runs, such as `claude -p`, too.",
)

SKIM = Setting("skim.enabled", "REFLECT_SKIM", True, "Drain the sessions that have no signal, too.")
SKIM_MODEL = Setting(
    "skim.model",
    "REFLECT_SKIM_MODEL",
    "",
    "Another model for calls in which no session has a signal.",
)

IDLE_DISABLED = Setting("idle.disabled", "REFLECT_IDLE_DISABLED", False, "No idle sweep.")
IDLE_THRESHOLD = Setting(
    "idle.threshold_sec", "REFLECT_IDLE_THRESHOLD_SEC", 600, "Quiet seconds that make it idle."
)
IDLE_MAX_AGE = Setting(
    "idle.max_age_sec", "REFLECT_IDLE_MAX_AGE_SEC", 86400, "Quiet seconds after which it is left."
)
IDLE_MAX_PER_SWEEP = Setting(
    "idle.max_per_sweep", "REFLECT_IDLE_MAX_PER_SWEEP", 5, "Transcripts queued by one sweep."
)
IDLE_PROJECTS_ROOT = Setting(
    "idle.projects_root", "REFLECT_IDLE_PROJECTS_ROOT", "", "Sweep only this `projects` folder."
)

WATCH_DRAIN_STALE = Setting(
    "watch.drain_stale_sec", "REFLECT_WATCH_DRAIN_STALE_SEC", 3600, "Seconds the queue may stall."
)
WATCH_DRAIN_RUNNING = Setting(
    "watch.drain_running_sec", "REFLECT_WATCH_DRAIN_RUNNING_SEC", 900, "Seconds a drain may take."
)
WATCH_INGEST_STALE = Setting(
    "watch.ingest_stale_days", "REFLECT_WATCH_INGEST_STALE_DAYS", 7, "Days between ingests."
)
