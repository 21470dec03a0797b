"""The status line and the timeline."""

from reflect.settings.lookup import Setting

HIDDEN = Setting(
    "timeline.disable", "REFLECT_TIMELINE_DISABLE", False, "The status line prints nothing."
)
SESSION = Setting(
    "timeline.session_id",
    "REFLECT_TIMELINE_SESSION_ID",
    "",
    "The Claude Code session to read, if not the project's newest.",
)
