"""Switches and places."""

from reflect.settings.lookup import Setting

DB_PATH = Setting("storage.db_path", "REFLECT_DB_PATH", "", "The log, if not `STATE/reflect.db`.")
NO_JOBS = Setting("jobs.off", "REFLECT_NO_JOBS", False, "Start nothing in the background.")
DISABLED = Setting(
    "disabled", "REFLECT_DISABLED", False, "The drain, the idle sweep and the watchdog do nothing."
)
AUTO_REFLECT = Setting(
    "capture.before_compaction", "REFLECT_AUTO_REFLECT", True, "Queue a session before compaction."
)
BACKUPS = Setting("storage.backups", "REFLECT_BACKUPS", 3, "Daily copies of the log to keep.")
HOOK_SECONDS = Setting(
    "hooks.timeout_sec", "REFLECT_RECALL_TIMEOUT", 0.75, "Seconds before a hook gives up."
)

# Set for the clients that reflect itself runs, so that their hooks do not capture or drain.
CHILD_MARKER = "REFLECT_CHILD"
# Set for the scheduler's jobs. A daemon that they started would inherit their low priority.
SERVICE_MARKER = "REFLECT_IN_SERVICE"
# Set by the person, for one session of their client.
SESSION_OFF = "REFLECT_OFF"

# The variables that say where a home's files are.
PLACES = ("REFLECT_STATE_DIR", DB_PATH.variable, "GLOBAL_LEARNINGS_PATH", "REFLECT_CONFIG")
# For a scratch home: no download, and no process that outlives it.
FOR_A_TRIAL = {
    "REFLECT_EMBED_MODEL": "none",
    "REFLECT_NO_DAEMON": "1",
    NO_JOBS.variable: "1",
    HOOK_SECONDS.variable: "30",  # on a busy machine, a hook would otherwise give up
}
